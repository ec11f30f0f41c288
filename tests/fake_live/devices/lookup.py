"""Finding things by name, as a script has to."""


def named(items, name):
    return next(item for item in items if item.name == name)


def names(items):
    return [item.name for item in items]


def readout(parameter):
    return parameter.str_for_value(parameter.value)


def browser_of(world):
    return world.module.Application.get_application().browser


def browse(world, root, *path):
    trail = [getattr(browser_of(world), root)]
    for name in path:
        trail.append(named(trail[-1].children, name))
    return trail[-1]


def load(world, track, root, *path):
    world.song.view.selected_track = track
    with world.callback():
        return browser_of(world).load_item(browse(world, root, *path))
