"""Entity recognisers after Cohen and Sarawagi (KDD 2004), with a CRF and a look-up baseline."""

from kbpop.plugin import Recogniser, hookimpl


@hookimpl
def kbpop_recognisers() -> list[type[Recogniser]]:
    from .recognisers import Crf, HmmVp1, HmmVp4, LookUp, Smm

    return [Smm, HmmVp1, HmmVp4, Crf, LookUp]
