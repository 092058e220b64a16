"""Finds a local model's files, fetching them from the model hub the first time."""

import os
from pathlib import Path

from storyken.errors import EmbedderError

TOKENIZER = "tokenizer.json"
WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


def model_files(model: str, cache: Path) -> tuple[Path, Path]:
    """The weights and the tokenizer of a model, given as a folder or as a name on Hugging Face."""
    if Path(model).is_dir():
        if files := _files_in(Path(model)):
            return files
        raise EmbedderError(f"the folder {model} needs {TOKENIZER} and one of {', '.join(WEIGHTS)}")
    folder = cache / model.replace("/", "--")
    if files := _files_in(folder) or _download(model, folder):
        return files
    raise EmbedderError(f"{model} has no ONNX weights")


def _files_in(folder: Path) -> tuple[Path, Path] | None:
    weights = [folder / name for name in WEIGHTS if (folder / name).is_file()]
    return (weights[0], folder / TOKENIZER) if weights and (folder / TOKENIZER).is_file() else None


def _download(model: str, folder: Path) -> tuple[Path, Path] | None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import HfApi, hf_hub_download

    try:
        listed = {file.rfilename for file in HfApi().model_info(model, timeout=15).siblings or ()}
        for weights in [name for name in WEIGHTS if name in listed][:1]:
            for name in (TOKENIZER, weights):
                hf_hub_download(model, name, local_dir=folder)
    except Exception as error:  # the hub client raises errors of several libraries
        reason = str(error).strip().partition("\n")[0].removesuffix(": None.").rstrip(".") or type(error).__name__
        raise EmbedderError(f"{model} could not be downloaded: {reason}") from None
    return _files_in(folder)
