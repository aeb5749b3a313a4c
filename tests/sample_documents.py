"""Small PDF and Word files."""

import io

import docx
from fpdf import FPDF


def pdf(*pages, password=None):
    document = FPDF()
    document.set_font("Helvetica")
    if password:
        document.set_encryption("owner", password)
    for text in pages:
        document.add_page()
        document.multi_cell(0, 8, text)
    return bytes(document.output())


def word(paragraphs=(), rows=()):
    document, file = docx.Document(), io.BytesIO()
    for text in paragraphs:
        document.add_paragraph(text)
    table = document.add_table(len(rows), 3)
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(file)
    return file.getvalue()
