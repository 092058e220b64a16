"""SillyTavern's cards, lorebooks and chats."""
