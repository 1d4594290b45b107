"""A pretrained encoder, from the Hugging Face hub or a folder. It loads whole or not at all."""

import hashlib
import sys
from pathlib import Path
from typing import Any

import huggingface_hub
import transformers
from safetensors import SafetensorError

from hypotaxis.errors import ModelError, warn
from hypotaxis.model.encoder.subwords import SpecialIds, SubwordEncoder

_REMEDY = (
    "Check the name and your connection, or name a folder with its tokenizer and safetensors weights: "
    "in HYPOTAXIS_ENCODER to parse, or in `encoder` to train."
)
_UNUSED = "pooler."
# Reading all of a multilingual vocabulary's vectors would bring a gigabyte into memory that no text needs.
_MOST_ROWS_READ_WHOLE, _ROW_STEP = 100_000, 4096


def load_encoder(name: str) -> tuple[Any, SubwordEncoder]:
    library: Any = transformers
    library.logging.set_verbosity_error()
    is_here = Path(name).is_dir() or bool(_downloaded_weights(name))
    if not is_here:
        warn(f"downloading the encoder {name} from huggingface.co. This happens once.")
    shows_progress = not is_here and sys.stderr.isatty()
    (library.logging.enable_progress_bar if shows_progress else library.logging.disable_progress_bar)()
    try:
        tokenizer = library.AutoTokenizer.from_pretrained(name, local_files_only=is_here)
        config = library.AutoConfig.from_pretrained(name, local_files_only=is_here)
        # Dropout inside attention rules out the CPU's fused kernel.
        config.attention_probs_dropout_prob = 0.0
        encoder, loading = library.AutoModel.from_pretrained(
            name,
            config=config,
            use_safetensors=True,
            local_files_only=is_here,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
        )
    except SafetensorError as error:
        raise _unloadable(name, f"its weights are damaged or cut short ({error}).") from None
    except (OSError, ValueError) as error:
        raise _unloadable(name, str(error).partition("\n")[0]) from None
    # The library would fill each of these gaps with random weights, or with an empty vocabulary.
    for weight in sorted(key for key in loading["missing_keys"] if not key.startswith(_UNUSED)):
        raise _unloadable(name, f"its weights lack {weight}.")
    for weight, *_ in sorted(loading["mismatched_keys"]):
        raise _unloadable(name, f"its weight {weight} has another shape than config.json says.")
    if len(tokenizer) <= len(tokenizer.all_special_ids) + len(tokenizer.added_tokens_decoder):
        raise _unloadable(name, "its tokenizer files are missing.")
    opening, separator = tokenizer.cls_token_id, tokenizer.sep_token_id
    if opening is None or separator is None:
        raise ModelError(f"{name} has no tokens that open and close a text. Use a BERT-like encoder.")
    special = SpecialIds(opening, separator, tokenizer.mask_token_id or tokenizer.unk_token_id)
    return encoder.float(), SubwordEncoder(tokenizer.backend_tokenizer, special)


def encoder_checksum(encoder: Any, subwords: SubwordEncoder) -> str:
    """Of the values and not the files, so that a copy that was saved anew is still the same encoder."""
    digest = hashlib.sha256(ascii(sorted(subwords.tokenizer.get_vocab().items())).encode())
    for name, weight in sorted(encoder.named_parameters()):
        if not name.startswith(_UNUSED):
            rows = weight.detach()[:: _ROW_STEP if len(weight) > _MOST_ROWS_READ_WHOLE else 1]
            digest.update(rows.contiguous().numpy())
    return digest.hexdigest()


def encoder_revision(name: str) -> str:
    """The commit on the hub; nothing for a folder."""
    weights = None if Path(name).is_dir() else _downloaded_weights(name)
    return Path(weights).parent.name if weights else ""


def _unloadable(name: str, cause: str) -> ModelError:
    return ModelError(f"cannot load the encoder {name}: {cause} {_REMEDY}")


def _downloaded_weights(name: str) -> str | None:
    """The weights come last, so the other files are there if they are."""
    try:
        found = huggingface_hub.try_to_load_from_cache(name, "model.safetensors")
    except ValueError:
        return None
    return found if isinstance(found, str) else None
