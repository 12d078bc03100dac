"""Any CSV, TSV, xlsx, xls or ods file as rows of text."""
