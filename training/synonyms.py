"""Derives the table of synonyms from a public embedding model.

    python -m training.synonyms [--share /usr/share]

It needs numpy, onnxruntime, tokenizers and huggingface_hub, Debian's wamerican, and the packages named in
`questions/manuals-dev.txt`. The model is all-MiniLM-L6-v2, by the Sentence Transformers project (Apache-2.0).
"""

import argparse
import gzip
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from ddg_worker.reading.passages.question import STOP_WORDS
from ddg_worker.reading.passages.synonyms import TABLE_FILE
from ddg_worker.reading.passages.words import stem
from training.question_sets import subjects

MODEL = "Xenova/all-MiniLM-L6-v2"
LOWER_CASE_WORD = re.compile(r"\b[a-z]{2,}\b")
# A word that no dictionary has, such as "stdout", counts if this many manuals use it.
MANUALS_FOR_JARGON = 3
DIMENSIONS = 300
NEIGHBOURS = 12
# The cosines that are written as 0 and as 9.
FARTHEST, NEAREST = 0.35, 0.77
# Numbers are near each other, but one never stands for another.
NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
OTHER_NUMBER = re.compile(
    r"(?:thir|four|fif|six|seven|eigh|nine|twen|for)(?:teen|ty|tie)(?:th)?|hundred|thousand|[mb]illion"
    r"|first|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th"
)
# The model's vocabulary lists its words from this place on, the commonest first.
FIRST_WORD = 1996


def vocabulary(share: Path, known: set[str]) -> list[str]:
    """Ordinary words and the jargon of manuals. Names are left out, since one never stands for another."""
    listed = (share / "dict/american-english").read_text(encoding="utf-8").split()
    ordinary = set(filter(LOWER_CASE_WORD.fullmatch, listed))
    manuals = Counter()
    for subject in subjects("manuals-dev", share):
        manuals.update(set(LOWER_CASE_WORD.findall(subject.document.text)))
    used = {word for word, count in manuals.items() if count >= MANUALS_FOR_JARGON or word in ordinary}
    words = ((ordinary & known) | used) - STOP_WORDS - set(NUMBERS)
    return sorted(word for word in words if not OTHER_NUMBER.fullmatch(word))


def embed(tokens: list[list[int]], model: str) -> np.ndarray:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    vectors = {}
    # Words of one length need no padding.
    for length in set(map(len, tokens)):
        rows = [row for row, each in enumerate(tokens) if len(each) == length]
        for batch in np.array_split(rows, len(rows) // 256 + 1):
            ids = np.array([tokens[row] for row in batch])
            feed = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            vectors |= zip(batch, session.run(None, feed)[0].mean(1), strict=True)
    return unit_length(np.array([vectors[row] for row in range(len(tokens))]))


def unit_length(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def table(words: list[str], vectors: np.ndarray, ranks: dict[str, int]) -> str:
    rows_of = defaultdict(list)
    for row, word in enumerate(words):
        rows_of[stem(word)].append(row)
    stems = sorted(rows_of)
    means = np.array([vectors[rows_of[form]].mean(0) for form in stems])
    # Damping the strongest directions keeps words from being near for their topic alone.
    left, strengths, _ = np.linalg.svd(means - means.mean(0), full_matrices=False)
    points = unit_length((left * np.sqrt(strengths))[:, :DIMENSIONS])
    lines = [f"{stem(word)} 0 9{number}" for number, word in enumerate(NUMBERS)]
    lines += [f"{number} 0 9{stem(word)}" for number, word in enumerate(NUMBERS)]
    for row, form in enumerate(stems):
        cosines = points @ points[row]
        cosines[row] = 0
        near = [other for other in np.argsort(-cosines)[:NEIGHBOURS] if cosines[other] > FARTHEST]
        neighbours = [f"{digit(cosines[other], FARTHEST, NEAREST)}{stems[other]}" for other in near]
        rank = min(ranks.get(words[each], len(ranks)) for each in rows_of[form]) - FIRST_WORD
        uncommonness = digit(np.log(max(rank, 1)), np.log(100), np.log(len(ranks)))
        lines.append(" ".join([form, str(uncommonness), *neighbours]))
    return "\n".join(["", *lines, ""])


def digit(value: float, least: float, most: float) -> int:
    return round(float(np.interp(value, (least, most), (0, 9))))


def main() -> None:
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="where the packages are")
    share = parser.parse_args().share
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    ranks = tokenizer.get_vocab()
    words = vocabulary(share, set(ranks))
    vectors = embed([tokenizer.encode(word).ids for word in words], hf_hub_download(MODEL, "onnx/model.onnx"))
    TABLE_FILE.write_bytes(gzip.compress(table(words, vectors, ranks).encode(), mtime=0))


if __name__ == "__main__":
    main()
