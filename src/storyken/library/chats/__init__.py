"""Chats that a client holds, mirrored in stories."""
