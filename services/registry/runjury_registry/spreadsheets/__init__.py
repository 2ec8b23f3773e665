"""Importing and exporting test sets. This is the one place where spreadsheets are parsed.

reader.py tells a file's format, and has delimited.py, workbooks.py or objects.py read it into entries. cases.py turns
those into cases. writer.py goes the other way.
"""
