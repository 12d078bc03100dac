"""What any program needs: errors, files, progress, processes and numbers."""
