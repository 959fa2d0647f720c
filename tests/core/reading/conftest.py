import numpy as np
import pytest

from tests.support.reading import A
from tests.support.worlds import returns_in


@pytest.fixture
def panel():
    return returns_in("clean", np.random.default_rng(3), managers=6)[0].round(4).assign(A=A)
