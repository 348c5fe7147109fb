"""The LaTeX mathematics of the templates as Word equations (OMML), which the student can edit."""

import re
from collections import deque
from xml.sax.saxutils import escape

SYMBOLS = {
    r"\alpha": "α", r"\beta": "β", r"\gamma": "γ", r"\theta": "θ", r"\lambda": "λ", r"\pi": "π",
    r"\phi": "ϕ", r"\psi": "ψ", r"\eta": "η", r"\sim": "∼", r"\propto": "∝", r"\geq": "≥", r"\mid": "∣",
    r"\cdot": "⋅", r"\leftarrow": "←", r"\dots": "…", "-": "−",
}  # fmt: skip
UPRIGHT = {r"\log": "log ", r"\exp": "exp", r"\Gamma": "Γ", r"\Psi": "Ψ", r"\,": " ", r"\quad": "    "}
LARGE_OPERATORS = {r"\sum": "∑", r"\prod": "∏", r"\int": "∫"}

_TOKEN = re.compile(r"\\mathrm\{[^}]*\}|\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\S")


def omml(math: str) -> str:
    """An <m:oMath> element. A sum, product or integral takes the next item or {group} as its body."""
    tokens = deque([*_TOKEN.findall(math), "end"])
    return f"<m:oMath>{_until(tokens, 'end')}</m:oMath>"


def _until(tokens: deque[str], closer: str) -> str:
    items = []
    while tokens[0] != closer:
        items.append(_item(tokens))
    tokens.popleft()
    return "".join(items)


def _item(tokens: deque[str]) -> str:
    """One atom with its subscript and superscript."""
    operator = LARGE_OPERATORS.get(tokens[0])
    base = tokens.popleft() if operator else _atom(tokens)
    scripts = {}
    while tokens[0] in ("_", "^"):
        place = "sub" if tokens.popleft() == "_" else "sup"
        scripts[place] = _atom(tokens)
    if operator:
        hidden = "".join(f'<m:{place}Hide m:val="1"/>' for place in ("sub", "sup") if place not in scripts)
        look = f'<m:chr m:val="{operator}"/><m:limLoc m:val="undOvr"/>{hidden}'
        limits = {place: scripts.get(place, "") for place in ("sub", "sup")}
        return _element("nary", naryPr=look, **limits, e=_item(tokens))
    if not scripts:
        return base
    places = sorted(scripts)
    return _element("s" + "".join(map(str.title, places)), e=base, **{at: scripts[at] for at in places})


def _atom(tokens: deque[str]) -> str:
    token = tokens.popleft()
    if token == "{":
        return _until(tokens, "}")
    if token == r"\left":
        opening, inside, closing = tokens.popleft(), _until(tokens, r"\right"), tokens.popleft()
        return _element("d", dPr=f'<m:begChr m:val="{opening}"/><m:endChr m:val="{closing}"/>', e=inside)
    if token == r"\frac":
        return _element("f", num=_atom(tokens), den=_atom(tokens))
    if token in UPRIGHT or token.startswith(r"\mathrm"):
        return _run(UPRIGHT.get(token) or token[len(r"\mathrm{") : -1], "<m:rPr><m:nor/></m:rPr>")
    return _run(SYMBOLS[token] if token.startswith("\\") else SYMBOLS.get(token, token))


def _element(name: str, **parts: str) -> str:
    content = "".join(f"<m:{part}>{inside}</m:{part}>" for part, inside in parts.items())
    return f"<m:{name}>{content}</m:{name}>"


def _run(text: str, look: str = "") -> str:
    font = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
    return f'<m:r>{look}{font}<m:t xml:space="preserve">{escape(text)}</m:t></m:r>'
