"""An embedding model that runs in this process."""

import os
from collections.abc import Sequence
from pathlib import Path

from inference.embeddings.vectors import Vectors, normalise_rows

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# A quarter of the size of fastembed's own copy of the default model, and it recalls as well.
_WEIGHTS = "onnx/model_quantized.onnx"
_FILES = (_WEIGHTS, "config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")


class LocalModel:
    """A fastembed model. Creating one loads it, and downloads it first if `cache_dir` lacks it."""

    def __init__(self, name: str, cache_dir: Path) -> None:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")
        # Imported late: onnxruntime is slow to load, and most commands never embed.
        from fastembed import TextEmbedding

        folder = _fetch_default_model(cache_dir) if name == DEFAULT_MODEL else None
        # The runtime's threads spin while they wait, so one on every core would slow the rest of a search.
        threads = min(max((os.cpu_count() or 1) // 2, 1), 4)
        self._model = TextEmbedding(name, str(cache_dir), threads, specific_model_path=folder)

    def embed(self, texts: Sequence[str]) -> Vectors:
        # One at a time: a quantised model's vector for a text depends on the rest of its batch.
        return normalise_rows(self._model.embed(list(texts), batch_size=1))


def _fetch_default_model(cache_dir: Path) -> str:
    """Register the default model with fastembed, download it if necessary, and return its folder."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if all(model["model"] != DEFAULT_MODEL for model in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(
            DEFAULT_MODEL, PoolingType.MEAN, True, ModelSource(hf=DEFAULT_MODEL), dim=384, model_file=_WEIGHTS
        )
    cached = [try_to_load_from_cache(DEFAULT_MODEL, name, cache_dir) for name in _FILES]
    if all(isinstance(path, str) for path in cached):
        return str(Path(str(cached[-1])).parent)
    # Fetched here because fastembed sleeps between retries, which a machine with no network would wait out.
    disable_progress_bars()
    return snapshot_download(DEFAULT_MODEL, cache_dir=cache_dir, allow_patterns=list(_FILES))
