"""Which of a model's phrases about someone's looks are safe for everyone to know.

No list could hold every way to give a secret away, so the list here is of what is allowed.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from storyken.recall import words

_ANYONE = "woman man girl boy person young old year look appear wear wore worn dressed carries always often usually"
_VISIBLE = """
    tall short small large big little huge tiny slight slim slender thin lean lanky wiry gaunt skinny petite stocky
    stout plump fat heavy broad burly muscular athletic sturdy strong frail stooped hunched upright straight bony
    round square narrow wide long thick fine sharp soft hard angular hooked crooked flat high low deep medium average
    middle aged age elderly youthful early late mid teen twenties thirties forties fifties sixties seventies eighties
    build built frame figure height stature posture gait limp walk stands shoulder arm hand finger nail knuckle leg
    foot feet neck chest belly waist wrist head face feature cheek cheekbone chin jaw nose brow eyebrow forehead eye
    eyed ear lip mouth teeth tooth skin complexion freckle wrinkle lined weathered tanned sunburnt pale fair dark ruddy
    scar scarred tattoo mole dimple patch missing broken left right one two across over around behind down through
    hair haired bald shaved shaven beard moustache mustache stubble braid plait bun ponytail curl curly wavy cropped
    cut tied loose tangled messy neat tidy unkempt clean dirty muddy dusty stained ink soot grease calloused rough
    black white grey gray greying graying silver gold golden red auburn ginger brown chestnut blond blonde yellow green
    blue hazel amber olive purple violet pink orange crimson scarlet copper bronze brass light bright faded colour color
    clothes clothing coat cloak cape robe gown dress skirt shirt blouse tunic vest waistcoat jacket suit trousers pants
    jeans sweater hoodie apron shawl scarf hood hat cap helmet veil glove boot shoe sandal sneaker belt sash sleeve
    collar button pocket armour armor overalls spectacles glasses goggles earring necklace bracelet cane stick staff
    satchel bag pack pipe leather wool woollen woolen linen silk cotton velvet fur oilskin canvas denim iron steel
    plain simple elegant shabby ragged threadbare tattered battered oversized tight smart practical polished
    smile grin frown scowl gaze stare expression stern kind warm cold calm tired weary cheerful friendly gentle serious
    piercing keen quick slow steady handsome beautiful pretty striking tail horn wing scale claw pointed metal
"""
_HIDING = re.compile(
    r"\b(?:secre|hid(?:e|ing|den|\b)|conceal|cover|private|unknown|unseen|really|actually|truth|true|nobody|no[ -]one"
    r"|never (?:shows|tells|lets)|under|beneath)",
    re.IGNORECASE,
)
_DISGUISE = re.compile(
    r"\b(?:disguis|masquerad|impersonat|shape-?shift|glamour|illusion|true form"
    r"|(?:pos|pass)(?:e[sd]?|ing)? (?:\w+ off )?(?:as|for)\b|pretend\w* to be)",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\b(?:it|this|them|these)\b|^\W*(?:\w+\W+){0,3}\w*\W*$", re.IGNORECASE)
_BREAK = re.compile(r"(?<=[.!?;])\s+|\n+")


def _terms(*texts: str) -> set[int]:
    return {term for text in texts for term in words.read(text)[0]}


@cache
def _allowed() -> set[int]:
    return _terms(_ANYONE, _VISIBLE)


def sort(phrases: Sequence[str], description: str, secret: str, private: Iterable[str]) -> tuple[list[str], list[str]]:
    """The phrases that may be public, and the rest. `private` is the lore that not everyone knows."""
    if _DISGUISE.search(description):  # there is no telling which looks are the false ones
        return [], list(phrases)
    sentences = _BREAK.split(description)
    hidden = {at for at, sentence in enumerate(sentences) if _HIDING.search(sentence)}
    hidden |= {at - 1 for at in hidden if at and _POINTS_BACK.search(sentences[at])}
    shown = _terms(*(sentence for at, sentence in enumerate(sentences) if at not in hidden))
    telling = _terms(secret, *(sentences[at] for at in hidden)) | (_terms(*private) - shown)
    safe = (_allowed() - telling) | _terms(_ANYONE)
    public = [phrase for phrase in phrases if (terms := _terms(phrase)) and terms <= safe]
    return public, [phrase for phrase in phrases if phrase not in public]
