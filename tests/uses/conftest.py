from tests.views.browsers import page, running_browser  # noqa: F401
