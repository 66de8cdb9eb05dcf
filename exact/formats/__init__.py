"""Files in, and text, HTML, LaTeX and plots out."""
