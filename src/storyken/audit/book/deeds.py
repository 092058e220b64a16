"""What a speaker tells of their own doing, which nobody has to tell them first."""

import re

_IRREGULAR = (
    "bought|broke|brought|built|burnt|came|caught|cut|did|drank|drew|drove|dug|fed|fell|fled|fought|gave|held|hid|"
    "hidden|hung|kept|laid|led|left|lent|lit|lost|made|met|paid|put|ran|rode|sank|sent|set|shot|shut|slept|sold|spent|"
    "stole|stolen|struck|swam|taken|threw|thrown|took|tore|torn|went|wore|written|wrote"
)
# These bring in something that the speaker came to know, which may well be too early.
_OF_KNOWING = (
    "learned|discovered|reali[sz]ed|noticed|guessed|suspected|believed|supposed|gathered|imagined|feared|hoped|fancied|"
    "dreamed|remembered|wondered|expected|assumed|deduced|concluded|observed|perceived|sensed|reckoned|figured|watched|"
    "witnessed|mentioned|explained|warned|need|proved"
)
_DEED = re.compile(
    rf"\bI(?:['’](?:ve|d))? (?:(?:have|had|only|just|then|once|myself) )*"
    rf"(?!(?:{_OF_KNOWING})\b)(?:\w+ed|{_IRREGULAR})\b"
    r"(?:(?!\b(?:that|because|since|who|whom|which|where|when|while|after|before|as|and|but|so)\b)[^,;:—.!])*"
)


def own_deeds(sentence: str) -> str:
    """Its clauses such as "I hid it in the bell", without what they go on to say of anything else."""
    return " ".join(_DEED.findall(sentence))
