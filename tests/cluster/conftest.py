import pytest

from tests.cluster.machines import Cluster


@pytest.fixture
def cluster(tmp_path, postgres, hook):
    with Cluster(tmp_path, postgres, hook) as cluster:
        yield cluster
    if not postgres.is_running:  # a test failed in the middle of an outage
        postgres.start()
