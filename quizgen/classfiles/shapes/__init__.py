"""The ways in which a class file may be laid out, a module for each. `class_file.SHAPES` lists them."""
