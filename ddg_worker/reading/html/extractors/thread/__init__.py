"""Forums, questions and answers, issues and comment trees: every post, under its author's name."""
