"""Times every operation through each way in, and each cycle, in homes of three sizes."""
