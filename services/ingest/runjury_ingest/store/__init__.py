"""What the ingest service keeps."""
