"""The formats that `export` writes, a module for each family. `export.EXPORTERS` lists them."""
