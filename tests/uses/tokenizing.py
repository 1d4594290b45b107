"""Small tokenizers with special tokens, saved with truncation and padding as those on the hub are."""

from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from tests.support import ORCHARD


def save_tokenizer(path, byte_level=False):
    """Returns a function that counts tokens as a model would be given them."""
    tokenizer = Tokenizer(models.BPE(unk_token="?"))
    bytewise = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.pre_tokenizer = bytewise if byte_level else pre_tokenizers.BertPreTokenizer()
    trainer = trainers.BpeTrainer(vocab_size=400, special_tokens=["<s>", "</s>", "?"], show_progress=False)
    tokenizer.train_from_iterator([ORCHARD], trainer)
    tokenizer.post_processor = processors.BertProcessing(("</s>", 1), ("<s>", 0))
    saved = Tokenizer.from_str(tokenizer.to_str())
    saved.enable_truncation(8)
    saved.enable_padding(length=8)
    saved.save(str(path))
    return lambda text: len(tokenizer.encode(text).ids)
