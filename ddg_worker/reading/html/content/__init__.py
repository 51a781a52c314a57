"""The choice of a page's main content: a trained model, and rules against loss."""
