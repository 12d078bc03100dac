"""The steps of `regrade`, from what a teacher asks to an amendment."""
