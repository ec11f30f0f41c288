"""A web page that shows the simulated Set, so that someone without Live can watch it and click in it."""
