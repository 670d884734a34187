from aligncombo_acronym import Acronym

import aligncombo


def test_conformance():
    aligncombo.check_aligner(Acronym)


def test_an_acronym():
    pipeline = aligncombo.load(aligners=[Acronym], validate=False)
    (phrase,) = pipeline.align("The United Nations met.", "The U.N. met.").phrases
    assert (phrase.source_text, phrase.target_text) == ("United Nations", "U.N.")
