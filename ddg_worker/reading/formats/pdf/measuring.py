"""Gathers a page's characters into words, and its words into runs."""

import re
from itertools import pairwise

from ddg_worker.reading.formats.pdf.characters import JOINED, Characters
from ddg_worker.reading.formats.pdf.words import BREAK_HYPHEN, CELL_GAP, RIGHT_TO_LEFT, UNSPACED, Style, Word

# PDFium puts U+FFFE in place of a hyphen and the line break after it.
_LINE = re.compile(rf"[^\r\n{BREAK_HYPHEN}]+{BREAK_HYPHEN}?")
# A row of dots counts as one.
_WORD = re.compile(rf"\.(?: \.){{3,200}}(?!\S)|[^\s{JOINED}]\S*")
_PROSE_START = re.compile(r"(?<!\S)[^\W\d]")
# In ems: the narrowest gap that is a space.
_SPACE = 0.17
# In characters, and in ems for each. A shorter or wider stretch may hold a gap between cells.
_SHORTEST_PLAIN, _WIDEST_PLAIN = 20, 0.5
# In points.
_WATERMARK_SIZE = 24


def measured_lines(characters: Characters, *, hides_spaces: bool) -> list[list[Word]]:
    """In the order in which the file draws them."""
    lines: list[list[Word]] = []
    anchor = Style(0, 0)
    for line in _LINE.finditer(characters.text):
        if characters.is_vertical:
            words = _columns(characters, *line.span())
        elif hides_spaces or JOINED in line[0]:
            words = _words(characters, *line.span(), hides_spaces=hides_spaces)
        else:
            words = _stretches(characters, *line.span())
        for word in words:
            style = word.style
            is_first = word is words[0]
            if style is anchor and not is_first:
                lines[-1].append(word)
            elif lines and _is_beside(lines[-1][-1], anchor, word, is_first=is_first):
                # PDFium starts a new line at many a superscript.
                if is_first:
                    word.spaced = _is_spaced(lines[-1][-1], word)
                lines[-1].append(word)
                is_level = abs(style.baseline - anchor.baseline) < 0.6 * style.size
                anchor = style if style.size >= anchor.size and is_level else anchor
            else:
                lines.append([word])
                anchor = style
    return _from_the_right(lines) if characters.is_vertical else lines


def _from_the_right(lines: list[list[Word]]) -> list[list[Word]]:
    """PDFium takes columns that start at one height for a line, and gives them from the left."""
    stretches: list[list[list[Word]]] = []
    for line in lines:
        before, word = stretches[-1][-1][0] if stretches else None, line[0]
        size = word.style.size
        if (
            before
            and 0 < word.style.baseline - before.style.baseline < 4 * size
            and word.left < before.right + 3 * size
        ):
            stretches[-1].append(line)
        else:
            stretches.append([line])
    return [line for stretch in stretches for line in reversed(stretch)]


def _stretches(characters: Characters, start: int, end: int) -> list[Word]:
    """Most text is prose in one style, which passes as one word until something needs its own."""
    text, words = characters.text, []
    position = measured = start
    while opening := _PROSE_START.search(text, position, end - _SHORTEST_PLAIN):
        position = opening.start() + _SHORTEST_PLAIN
        if not characters.is_one_object(opening.start(), position):
            continue
        stop = end
        if not characters.is_one_object(opening.start(), end):
            stop = text.rfind(" ", opening.start(), characters.end_of_object(position - 1, end) + 1)
        if stop >= position and (plain := _plain(characters, opening.start(), stop)):
            words += _words(characters, measured, opening.start(), hides_spaces=False)
            words.append(plain)
            measured = stop
        position = max(position, stop)
    return words + _words(characters, measured, end, hides_spaces=False)


def _plain(characters: Characters, start: int, end: int) -> Word | None:
    text = characters.text[start:end].rstrip()
    left, bottom, _, top = characters.box(start)
    right, style = characters.box(start + len(text) - 1)[2], characters.style(start, bottom, top)
    is_plain = 0.2 < (right - left) / (len(text) * style.size) < _WIDEST_PLAIN and "  " not in text
    return Word(text, left, right, style, True, start) if is_plain and not style.angle else None


def part_words(line: list[Word], characters: Characters) -> None:
    """Measure the words of the stretches that have passed as one."""
    for number, word in reversed(list(enumerate(line))):
        if " " in word.text and word.index >= 0:
            words = _words(characters, word.index, word.index + len(word.text), hides_spaces=False)
            words[0].spaced = word.spaced
            line[number : number + 1] = words


def part_words_near_gaps(lines: list[list[Word]], characters: Characters) -> None:
    """A table's row with long cells looks like prose, but its neighbours give it away."""
    waiting = [number for number, line in enumerate(lines) if _has_gap(line)]
    seen = set(waiting)
    while waiting:
        number = waiting.pop()
        for near in range(max(0, number - 3), min(len(lines), number + 4)):
            count = len(lines[near])
            part_words(lines[near], characters)
            if near not in seen and len(lines[near]) > count and _has_gap(lines[near]):
                seen.add(near)
                waiting.append(near)


def _has_gap(line: list[Word]) -> bool:
    least = CELL_GAP * line[0].style.size
    return len(line) > 1 and any(word.left - last.right > least for last, word in pairwise(line))


def _is_beside(last: Word, anchor: Style, word: Word, *, is_first: bool) -> bool:
    style = word.style
    if style.angle != anchor.angle:
        return False
    if style.angle:
        return not is_first
    large, small = max(style.size, anchor.size), min(style.size, anchor.size)
    # TeX's tall brackets hang from a point far above the line.
    is_sign = any(len(each.text) == 1 and not each.text.isdigit() for each in (last, word))
    is_bracket = is_sign and -0.2 * small < word.left - last.right < 0.5 * small
    if abs(style.baseline - anchor.baseline) > (1.2 if is_bracket and not is_first else 0.7) * large:
        return False
    if large > 2.5 * small and min(len(last.text), len(word.text)) > 2 and large > _WATERMARK_SIZE:
        return False
    # A subscript may stand under the superscript before it.
    reach = 3 * large if style.size < anchor.size else small
    return not is_first or (word.left > last.right - reach and not last.text.endswith(BREAK_HYPHEN))


def _is_spaced(last: Word, word: Word) -> bool:
    is_unspaced = UNSPACED.match(last.text[-1]) and UNSPACED.match(word.text)
    return word.left - last.right > (0.8 if is_unspaced else _SPACE) * word.style.size


def _words(characters: Characters, start: int, end: int, *, hides_spaces: bool) -> list[Word]:
    box, style_of = characters.box, characters.style
    words: list[Word] = []
    if start >= end:
        return words
    is_even_line = not hides_spaces and characters.is_one_object(start, end)
    known_bottom = known_top = style = None
    for match in _WORD.finditer(characters.text, start, end):
        text, first = match[0], match.start()
        left, bottom, right, top = box(first)
        if style is None or not (is_even_line or (bottom == known_bottom and top == known_top)):
            style, known_bottom, known_top = style_of(first, bottom, top), bottom, top
        if (last := match.end() - 1) > first:
            last_left, last_bottom, last_right, last_top = box(last)
            if style.angle or (last_left < left - 0.1 and abs(last_bottom - bottom) < 0.7 * style.size):
                left, right = min(left, last_left), max(right, last_right)
            elif last_left < left + 1 and UNSPACED.match(text):
                pass  # a vertical label on a level page
            elif (
                is_even_line
                or " " in text
                or (
                    not hides_spaces
                    and (
                        (
                            last_bottom == bottom
                            and last_top == top
                            and _is_level(characters, text, last, bottom)
                        )
                        or characters.is_one_object(first, last + 1)
                    )
                )
            ):
                right = last_right
            else:
                words += _parts(characters, first, last + 1, hides_spaces=hides_spaces)
                continue
        words.append(Word(text, left, right, style, True, first))
    if JOINED in characters.text[start:end]:
        # PDFium may have taken the step back from an accent for a space.
        for before, word in pairwise(words):
            word.spaced = word.spaced and _is_spaced(before, word)
    return words


def _is_level(characters: Characters, text: str, last: int, bottom: float) -> bool:
    """Given that its ends are. A raised mark may stand before a word's comma or stop."""
    return text.isalpha() or (text[:-1].isalpha() and characters.box(last - 1)[1] == bottom)


def _parts(characters: Characters, start: int, end: int, *, hides_spaces: bool) -> list[Word]:
    """Cut a word where its size or height changes, and at gaps that letter spacing made."""
    text, box = characters.text, characters.box
    space = _SPACE if hides_spaces else 0.5
    parts: list[Word] = []
    known_bottom = known_top = style = None
    while start < end:
        stop = start + 1 if hides_spaces else characters.end_of_object(start, end)
        left, bottom, right, top = box(start)
        if stop > start + 1:
            right = box(stop - 1)[2]
        if style is None or bottom != known_bottom or top != known_top:
            style, known_bottom, known_top = characters.style(start, bottom, top), bottom, top
        piece, last = text[start:stop], parts[-1] if parts else None
        is_apart = not last or (left - last.right > space * style.size and not RIGHT_TO_LEFT.match(piece))
        if last and piece == JOINED:
            last.text += piece
        elif (
            last
            and not is_apart
            and (style is last.style or style[:3] == last.style[:3] or piece == BREAK_HYPHEN)
        ):
            last.text += piece
            last.right = max(last.right, right)
        else:
            parts.append(Word(piece, left, right, style, is_apart, start))
        start = stop
    return parts


def _columns(characters: Characters, start: int, end: int) -> list[Word]:
    """One word for each column of a vertical page, where origins say little about what stands in line."""
    text, words = characters.text, list[Word]()
    for index in range(start, end):
        if text[index].isspace():
            continue
        left, bottom, right, top = characters.box(index)
        last = words[-1] if words else None
        space = " " * (text[index - 1].isspace() and text[index].isascii())
        # A running head is level, and so runs across the columns.
        is_level = (
            last and last.text.isascii() and text[index].isascii() and abs(left - last.left) < last.style.size
        )
        if last and (is_level or abs(bottom - last.style.baseline) < 0.7 * last.style.size):
            last.text, last.right = last.text + space + text[index], max(last.right, right)
        else:
            style = Style(round(bottom, 1), characters.style(index, bottom, top).size)
            words.append(Word(text[index], left, right, style))
    return words


def take_watermarks(lines: list[list[Word]], characters: Characters) -> list[str]:
    """Remove large words that are slanted, or pale and drawn across other text, and return them."""
    large = [line for line in lines if line[0].style.size >= _WATERMARK_SIZE and line[0].index >= 0]
    if len(large) == len(lines) or len(large) > 100:
        return []
    found = []
    for line in large:
        first, last = line[0], line[-1]
        baseline, size, _, angle = first.style
        lies_across = any(
            other[0].style.size < size / 2
            and baseline < other[0].style.baseline < baseline + 0.6 * size
            and min(other[-1].right, last.right) - max(other[0].left, first.left) > size
            for other in lines
        )
        if 15 < angle % 90 < 75 or (lies_across and characters.is_pale(first.index)):
            found.append("".join(" " * word.spaced + word.text for word in line).strip())
            lines.remove(line)
    return found


def level_off(lines: list[list[Word]], characters: Characters) -> None:
    """Make each turned line, such as a column's heading, one word that stands at its lowest point."""
    for line in lines:
        if (first := line[0]).style.angle:
            ends = (first.index, line[-1].index + len(line[-1].text) - 1)
            style = Style(min(characters.box(index)[1] for index in ends), first.style.size)
            text = "".join(" " * word.spaced + word.text for word in line).strip()
            line[:] = [Word(text, min(word.left for word in line), max(word.right for word in line), style)]
