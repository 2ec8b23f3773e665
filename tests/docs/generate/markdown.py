"""Pieces of Markdown."""


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(_cell(cell) for cell in line) + " |" for line in lines)


def _cell(text):
    return one_line(text).replace("|", r"\|")


def one_line(text):
    return " ".join(text.split())


def listed(names):
    return ", ".join(f"`{name}`" for name in names)


def paragraphs(*texts):
    return "\n\n".join(text for text in texts if text)
