"""A pretrained encoder, from the Hugging Face hub or a folder."""

import sys
from pathlib import Path
from typing import Any

import huggingface_hub
import transformers
from tokenizers import Tokenizer

from hypotaxis.errors import ModelError, warn
from hypotaxis.features.subwords import SpecialIds, SubwordEncoder


def load_encoder(name: str) -> tuple[Any, SubwordEncoder]:
    library: Any = transformers
    library.logging.set_verbosity_error()
    is_here = Path(name).is_dir() or _is_downloaded(name)
    if not is_here:
        warn(f"downloading the encoder {name} from huggingface.co. This happens once.")
    shows_progress = not is_here and sys.stderr.isatty()
    (library.logging.enable_progress_bar if shows_progress else library.logging.disable_progress_bar)()
    try:
        tokenizer = library.AutoTokenizer.from_pretrained(name, local_files_only=is_here)
        config = library.AutoConfig.from_pretrained(name, local_files_only=is_here)
        # Dropout inside attention rules out the CPU's fused kernel.
        config.attention_probs_dropout_prob = 0.0
        encoder = library.AutoModel.from_pretrained(
            name, config=config, use_safetensors=True, local_files_only=is_here
        )
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(
            f"cannot load the encoder {name}: {cause} Check the name and your connection, "
            "or name a folder with its safetensors weights: in HYPOTAXIS_ENCODER to parse, "
            "or in `encoder` to train."
        ) from None
    opening, separator = tokenizer.cls_token_id, tokenizer.sep_token_id
    if opening is None or separator is None:
        raise ModelError(f"{name} has no tokens that open and close a text. Use a BERT-like encoder.")
    special = SpecialIds(opening, separator, tokenizer.mask_token_id or tokenizer.unk_token_id)
    return encoder.float(), SubwordEncoder(Tokenizer.from_str(tokenizer.backend_tokenizer.to_str()), special)


def _is_downloaded(name: str) -> bool:
    """The weights come last, so the other files are there if they are."""
    try:
        return isinstance(huggingface_hub.try_to_load_from_cache(name, "model.safetensors"), str)
    except ValueError:
        return False
