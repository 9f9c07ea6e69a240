from kbpop_sponsors import Sponsors

from kbpop.testing import check_plugin, facts

TEXT = "Since 1990, [Halden Instruments|ORG] has sponsored the [Annecy Regatta|MISC]."


def test_it_finds_who_sponsors_what():
    assert facts(Sponsors(), TEXT) == {("Halden Instruments", "sponsors", "Annecy Regatta")}


def test_a_denial_is_no_fact():
    assert facts(Sponsors(), "[Halden Instruments|ORG] never sponsored the [Annecy Regatta|MISC].") == set()


def test_it_keeps_the_contract():
    check_plugin(Sponsors(), texts=[TEXT])
