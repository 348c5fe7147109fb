"""Review text without its HTML."""

import html

import pyarrow as pa
import pyarrow.compute as pc

# Named, because shoppers write "<grin>" and "cost <a dollar, worth >five". Attributes need their "=".
TAG_NAMES = (
    "a|b|i|u|p|br|hr|em|strong|span|div|ul|ol|li|img|input|font|h[1-6]|blockquote|table|tbody|tr|td|sup|sub"
)
TAG = rf"(?i)</?(?:{TAG_NAMES})(?:\s+[\w:-]+\s*=[^<>]*)?\s*/?>|<\s*br\s*/?\s*>"
LINK = r"(?i)\b(?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?)\]'\"]"
# [[ASIN:B000 its name]] is a link to a product, of which the name stays; [[VIDEOID:...]] is a video.
AMAZON_LINK = r"\[\[(?:ASIN|VIDEOID):\w* ?([^\]]*)\]\]"
ENTITY = r"&#?\w+;"


def plain_text(texts: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Tags become line breaks, entities are decoded and links dropped."""
    if isinstance(texts, pa.ChunkedArray):
        return pa.chunked_array([plain_text(chunk) for chunk in texts.chunks], texts.type)
    texts = pc.replace_substring_regex(decode_entities(texts), TAG, "\n")
    texts = pc.replace_substring_regex(texts, AMAZON_LINK, r"\1")
    return pc.replace_substring_regex(texts, LINK, "")


def decode_entities(texts: pa.Array) -> pa.Array:
    coded = pc.fill_null(pc.match_substring_regex(texts, ENTITY), False)
    # Twice, for the "&amp;quot;" of text that was escaped twice.
    decoded = [html.unescape(html.unescape(text)) for text in texts.filter(coded).to_pylist()]
    return pc.replace_with_mask(texts, coded, pa.array(decoded, texts.type))
