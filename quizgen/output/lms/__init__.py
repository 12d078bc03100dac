"""An exam's questions as packages that Moodle and Canvas import."""
