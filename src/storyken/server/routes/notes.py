"""A character's summary, diary and proposed facts."""

from pydantic import Field

from storyken import limits
from storyken.library.listing import PAGE, Listing, Offset, PageSize
from storyken.library.noting.results import DiaryEntry, ProposalStatus, ProposedFact, SummaryInfo
from storyken.library.story import Story
from storyken.server.routing import STORY, Fields, Topic
from storyken.story.fields import Text
from storyken.story.memory import Stretches, Wording

topic = Topic("Summaries, diaries and proposed facts")

MIND = f"{STORY}/minds/{{character}}"
SUMMARY, DIARY, PROPOSALS = f"{MIND}/summary", f"{MIND}/diary", f"{MIND}/proposals"
ENTRY, PROPOSAL = f"{DIARY}/{{entry}}", f"{PROPOSALS}/{{proposal}}"


class NoteText(Fields):
    text: Wording


class Approval(Fields):
    text: Wording | None = Field(default=None, description="Your own wording, in place of the model's.")


class Regeneration(Fields):
    extracts: bool = Field(default=False, description="Make it of extracts even if there is a model.")


class LatestStretches(Fields):
    stretches: Stretches = Field(default=limits.DEFAULT_STRETCHES, description="How far back to read: a request each.")


class NoteSearch(Fields):
    query: Text | None = Field(default=None, description="Words that each must hold.")
    limit: PageSize = PAGE
    offset: Offset = 0


class ProposalSearch(NoteSearch):
    status: ProposalStatus | None = None


@topic.route("GET", SUMMARY)
def get_summary(story: Story, character: str) -> SummaryInfo:
    """Get a character's summary"""
    return story.notes(character).summary_info()


@topic.route("PUT", SUMMARY)
def edit_summary(story: Story, character: str, body: NoteText) -> SummaryInfo:
    """Put your own words in place of the summary"""
    return story.notes(character).edit_summary(body.text)


@topic.route("DELETE", SUMMARY)
def clear_summary(story: Story, character: str) -> None:
    """Drop the edited or regenerated summary"""
    story.notes(character).clear_summary()


@topic.route("POST", f"{SUMMARY}/regenerate", lane="work")
def regenerate_summary(story: Story, character: str, body: Regeneration) -> SummaryInfo:
    """Write the summary afresh

    It replaces an edit. With no model, it is made of extracts.
    """
    return story.notes(character).regenerate_summary(extracts=body.extracts)


@topic.route("GET", DIARY)
def list_diary(story: Story, character: str, query: NoteSearch) -> Listing[DiaryEntry]:
    """List or search a diary, newest first"""
    return story.notes(character).diary.list(**query.sent())


@topic.route("POST", DIARY)
def add_diary_entry(story: Story, character: str, body: NoteText) -> DiaryEntry:
    """Write a diary entry by hand"""
    return story.notes(character).diary.add(body.text)


@topic.route("POST", f"{MIND}/write-diary", lane="work")
def write_diary(story: Story, character: str, body: LatestStretches) -> Listing[DiaryEntry]:
    """Have the model bring the diary up to date"""
    return story.notes(character).diary.write(body.stretches)


@topic.route("GET", ENTRY)
def get_diary_entry(story: Story, character: str, entry: str) -> DiaryEntry:
    """Get a diary entry"""
    return story.notes(character).diary.get(entry)


@topic.route("PATCH", ENTRY)
def update_diary_entry(story: Story, character: str, entry: str, body: NoteText) -> DiaryEntry:
    """Reword a diary entry"""
    return story.notes(character).diary.update(entry, body.text)


@topic.route("DELETE", ENTRY)
def remove_diary_entry(story: Story, character: str, entry: str) -> None:
    """Remove a diary entry"""
    story.notes(character).diary.remove(entry)


@topic.route("GET", PROPOSALS)
def list_proposed_facts(story: Story, character: str, query: ProposalSearch) -> Listing[ProposedFact]:
    """List or search the proposed facts"""
    return story.notes(character).proposals.list(**query.sent())


@topic.route("POST", f"{MIND}/propose", lane="work")
def propose_facts(story: Story, character: str, body: LatestStretches) -> Listing[ProposedFact]:
    """Have the model propose facts

    The answer lists those that are pending.
    """
    return story.notes(character).proposals.propose(body.stretches)


@topic.route("GET", PROPOSAL)
def get_proposed_fact(story: Story, character: str, proposal: str) -> ProposedFact:
    """Get a proposed fact"""
    return story.notes(character).proposals.get(proposal)


@topic.route("POST", f"{PROPOSAL}/approve")
def approve_fact(story: Story, character: str, proposal: str, body: Approval) -> ProposedFact:
    """Approve a fact, for this story alone"""
    return story.notes(character).proposals.approve(proposal, body.text)


@topic.route("POST", f"{PROPOSAL}/reject")
def reject_fact(story: Story, character: str, proposal: str) -> ProposedFact:
    """Reject a fact"""
    return story.notes(character).proposals.reject(proposal)


@topic.route("POST", f"{PROPOSAL}/promote")
def promote_fact(story: Story, character: str, proposal: str) -> ProposedFact:
    """Give an NPC an approved fact in every save

    Doing so again adds nothing.
    """
    return story.notes(character).proposals.promote(proposal)
