"""Scripts: question papers that students write on, and that are scanned back."""
