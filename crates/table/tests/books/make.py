"""Remakes the workbooks in this folder, and data/books/boss.xlsx. See README.md."""

import csv
import datetime
import shutil
import subprocess
import tempfile
from pathlib import Path

from openpyxl import Workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Font, PatternFill

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parents[3] / "data" / "books"
FILTERS = {
    "xlsx": "Calc MS Excel 2007 XML",
    "xlsm": "Calc MS Excel 2007 VBA XML",
    "xls": "MS Excel 97",
    "ods": "calc8",
}
FORMULA_COLUMNS = {"When", "Weight", "Prefer", "Damage", "Heal", "On Hit", "Initiative"}
NOTES = {
    "boss": [
        "A hero with 12 PP against a dragon that grows fiercer as it weakens.",
        "The Dragon's HP is a spreadsheet formula: three times the Hero's.",
        "Columns that hold formulas are formatted as text, so that 9-18 does not become a date.",
        "No formula names this sheet, so it is left alone.",
    ],
    "rivals": ["Both pick at once. Types is a grid: the move's type down, the foe's across."],
}


def new_book():
    book = Workbook()
    book.remove(book.active)
    book.properties.creator = None
    return book


def add_title(sheet, title, width):
    sheet["A1"] = title
    sheet["A1"].font = Font(name="Calibri", bold=True, size=14)
    sheet["A1"].alignment = Alignment(horizontal="center")
    sheet.merge_cells(start_row=1, end_row=1, start_column=1, end_column=width)


def fill(cell, heading, text):
    if heading in FORMULA_COLUMNS:
        cell.value, cell.number_format = text or None, "@"
    elif heading == "Accuracy" and (text.isdigit() or not text):
        cell.value, cell.number_format = int(text) / 100 if text else None, "0%"
    elif text.replace(".", "", 1).isdigit():
        cell.value = float(text)
    else:
        cell.value = text or None


def sample(name):
    book = new_book()
    for path in sorted((SAMPLES / name).glob("*.csv")):
        rows = list(csv.reader(path.read_text().splitlines()))
        sheet = book.create_sheet(path.stem.title())
        add_title(sheet, f"{name.title()}: {path.stem}", len(rows[0]))
        for column, (heading, *texts) in enumerate(zip(*rows), 1):
            top = sheet.cell(2, column, heading)
            top.font = Font(name="Calibri", bold=True, size=11)
            top.fill = PatternFill("solid", fgColor="DDE5F0")
            sheet.column_dimensions[top.column_letter].width = max(map(len, [heading, *texts])) + 4
            for row, text in enumerate(texts, 3):
                fill(sheet.cell(row, column), heading, text)
        sheet.freeze_panes = "A3"
    if name == "boss":
        book["Fighters"]["B4"] = "=3*B3"
    notes = book.create_sheet("Notes")
    notes.column_dimensions["A"].width = 90
    for note in NOTES[name]:
        notes.append([note])
    return book


def cells():
    book = new_book()
    sheet = book.create_sheet("Cells")
    add_title(sheet, "Every kind of cell", 2)
    sheet.append(["Name", "Value"])
    for name, value, number_format in [
        ("percent", 0.8, "0%"),
        ("rounded percent", 0.335, "0%"),
        ("noisy percent", 0.07, "0.00%"),
        ("custom percent", 0.125, '[Blue]0.0%" hit"'),
        ("percent formula", "=B3/2", "0%"),
        ("quoted percent", 80, '0"%"'),
        ("escaped percent", 80, "0\\%"),
        ("sum", "=0.1+0.2", "General"),
        ("large", 1e21, "General"),
        ("small", -1.5e-7, "General"),
        ("thousands", 1234.5, "#,##0"),
        ("fraction", 2 / 3, "# ?/?"),
        ("mixed fraction", -1.5, "# ??/??"),
        ("fraction formula", "=5/16", "?/16"),
        ("whole fraction", 3, "# ?/?"),
        ("signed", 5, "+0;-0"),
        ("signed negative", -5, "+0;-0"),
        ("signed zero", 0, "+0;-0;0"),
        ("signed percent", 0.5, "+0%;-0%"),
        ("unit", 30, '0" gold"'),
        ("red", -3, "0;[Red]0"),
        ("dice", 3, '0"d6"'),
        ("true", True, "General"),
        ("false formula", "=1>2", "General"),
        ("text formula", '="1d"&6', "General"),
        ("empty formula", '=""', "General"),
        ("digits as text", "1.000", "@"),
        ("lines", " a += 1\n# b  <  2 & é火 ", "@"),
        ("date", datetime.date(2024, 9, 18), "m-d"),
        ("time", datetime.time(2, 30), "h:mm"),
        ("division", "=1/0", "General"),
        ("added minus", 10, "\\-0"),
        ("typed as text", "=B3*2", "@"),
        ("reference", "=#REF!", "General"),
    ]:
        sheet.append([name, value])
        sheet.cell(sheet.max_row, 2).number_format = number_format
        if number_format == "@":
            sheet.cell(sheet.max_row, 2).data_type = "s"
    sheet["B3"].comment = Comment("A note on a cell", "")

    sheet = book.create_sheet("Merged")
    sheet["B1"] = "A title two rows tall"
    for row in [[], ["Name", "Value", "More"], ["Hero", 1, 2], [None, 3, 4], [], ["# a note"],
                ["Dragon", 5], ["Imp", 6, 7, None, "stray"], ["Elf", "wide"]]:
        sheet.append([None, *row])
    for area in ["B1:D2", "B4:B6", "C8:D8", "C10:D10"]:
        sheet.merge_cells(area)
    for row in [6, 8, 9]:
        sheet.row_dimensions[row].hidden = True

    sheet = book.create_sheet("Grid")
    sheet["A1"] = "Bonus by level"
    for row in [[], [None, 1, 2], [10, 0.5, 0.25], [20, 2, 2], [30, 2, 2]]:
        sheet.append([None, None, *row])
    sheet["D4"].number_format = sheet["E4"].number_format = "0%"
    chart = BarChart()
    chart.add_data(Reference(sheet, min_col=4, max_col=5, min_row=3, max_row=6))
    sheet.add_chart(chart, "H2")

    sheet = book.create_sheet("Notes")
    sheet.append(["Name", "Value"])
    sheet["IV65536"] = "the last cell of an .xls sheet"
    sheet["XFD1048576"] = "the last cell of the others"
    book.create_sheet("Empty")
    return book


with tempfile.TemporaryDirectory() as scratch:
    books = {"boss": sample("boss"), "rivals": sample("rivals"), "cells": cells()}
    for name, book in books.items():
        book.save(f"{scratch}/{name}.xlsx")
    drafts = [f"{scratch}/{name}.xlsx" for name in books]
    for extension, office_filter in FILTERS.items():
        profile = f"-env:UserInstallation=file://{scratch}/profile"
        convert = ["--convert-to", f"{extension}:{office_filter}", "--outdir", HERE]
        subprocess.run(["soffice", profile, "--headless", *convert, *drafts], check=True)
    shutil.copy(HERE / "boss.xlsx", SAMPLES)

    # A library that writes formulas does not work them out.
    book = new_book()
    sheet = book.create_sheet("Cells")
    sheet.append(["Name", "Value"])
    sheet.append(["sum", "=1+2"])
    book.create_chartsheet("Chart").add_chart(BarChart())
    book.save(HERE / "uncalculated.xlsx")
