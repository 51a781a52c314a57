"""PDF files, which PDFium reads in a child process."""
