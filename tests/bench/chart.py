"""Draws groups of horizontal bars as SVG."""
from collections.abc import Mapping
from html import escape
from pathlib import Path

ROW, LABELS, BARS = 18, 170, 440


def draw(path: Path, title: str, groups: Mapping[str, Mapping[str, float]]) -> None:
    """Bars whose label starts with "toon-" are ours, and stand out."""
    longest = max(value for bars in groups.values() for value in bars.values())
    parts = [f'<text x="10" y="22" font-size="14" font-weight="bold">{escape(title)}</text>']
    y = 30
    for group, bars in groups.items():
        y += ROW + 6
        parts.append(f'<text x="10" y="{y}" font-weight="bold">{escape(group)}</text>')
        for label, value in bars.items():
            y += ROW
            width = value / longest * BARS
            colour = "#1a7f64" if label.startswith("toon-") else "#b0b7c0"
            parts += [
                f'<text x="{LABELS - 8}" y="{y}" text-anchor="end">{escape(label)}</text>',
                f'<rect x="{LABELS}" y="{y - 11}" width="{width:.1f}" height="13" fill="{colour}"/>',
                f'<text x="{LABELS + width + 6:.1f}" y="{y}">{value:,.0f}</text>',
            ]
    size = f'width="{LABELS + BARS + 60}" height="{y + ROW}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    path.write_text("\n".join([start, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"]))
