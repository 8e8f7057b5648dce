"""Real o200k_base counts. Where the tokenizer has no wheel, limits are held to muse's estimate."""

from muse_cli.text.tokens import estimate_tokens

try:
    from rs_bpe.bpe import openai
except ImportError:
    openai = None


def count_tokens(text):
    return openai.o200k_base().count(text) if openai else estimate_tokens(text)
