"""Forums, questions and answers, issues and comment trees: every post, under a heading that says whose it is."""
