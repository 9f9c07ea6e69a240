"""Files of each format, written from prose."""

import io
from html import escape

HEADING = "Early life and work"
PARAGRAPHS = [
    "Zoë Marchetti was born in Besançon on 9 April 1921. She studied at the École Normale in Paris, "
    "and married the painter Tomás Iriarte in 1948. The couple’s daughter, Dr. Inès Marchetti, lives "
    "in New York.",
    "Iriarte founded Halden Press with Ola Nordvik – a printer from Tromsø – and died in "
    "San Sebastián in 1990.",
]
ITEMS = ["Halden Press is based in Oslo", "Ola Nordvik won the Lindqvist Prize"]
BLOCKS = [HEADING, *PARAGRAPHS, *ITEMS]


def dump(*pages, language="en"):
    site = "<siteinfo><sitename>W</sitename></siteinfo>"
    return f'<mediawiki xml:lang="{language}">{site}{"".join(pages)}</mediawiki>'


def wiki_page(title, text, extra="<ns>0</ns>"):
    return (
        f"<page><title>{escape(title)}</title>{extra}<revision><text>{escape(text)}</text></revision></page>"
    )


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def text(x, y, *runs, size=10, bold=False):
    """A line of a PDF page, y points from the top. A run that starts with ^ is raised."""
    shown = ""
    for run in runs:
        scale, rise = (0.6, 0.35) if run.startswith("^") else (1, 0)
        glyphs = run.lstrip("^").encode("cp1252").hex()
        shown += f"/F{int(bold)} {size * scale} Tf {size * rise} Ts <{glyphs}> Tj "
    return f"BT {x} {792 - y} Td {shown}ET"


def column(x, y, lines, size=10):
    return [text(x, y + 1.2 * size * n, line, size=size) for n, line in enumerate(lines)]


SCAN = "q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID 00ffff00> EI Q"


def pdf(*pages, trailer="", info="<< >>"):
    """A PDF on US Letter. Each page is a list of things to draw."""
    fonts = " ".join(
        f"/F{n} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for n, name in enumerate(["Helvetica", "Helvetica-Bold"])
    )
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for n, page in enumerate(pages):
        drawing = "\n".join(page)
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {4 + 2 * n} 0 R "
            f"/Resources << /Font << {fonts} >> >> >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    objects.append(info)
    file, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R /Info {size - 1} 0 R {trailer} >>\n"
    end += f"startxref\n{len(file)}\n%%EOF\n"
    return f"{file}xref\n0 {size}\n{table}{end}".encode()
