from tests.libs.judging.scripted_panel import panel as panel
