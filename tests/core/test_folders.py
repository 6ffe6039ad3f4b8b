import platformdirs
import pytest

from mcplock import folders


@pytest.mark.parametrize("value", ["", "/elsewhere", "relative"])
def test_the_folders_are_the_usual_ones(monkeypatch, value):
    monkeypatch.setenv("XDG_STATE_HOME", value)
    monkeypatch.setenv("XDG_CONFIG_HOME", value)
    assert folders.state_folder() == platformdirs.user_state_dir("mcplock", appauthor=False)
    assert folders.config_folder() == platformdirs.user_config_dir("mcplock", appauthor=False)
