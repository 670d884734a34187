"""The default synonyms file on two domains that nothing was fitted on."""
