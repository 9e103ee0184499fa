# `tick_all` for a list of PyBoys.

cdef list pyboy_run_all(ThreadPool pool, list loops, list errors):
    """Do the next run of each, and return those that had one."""
    cdef FrameLoop loop
    cdef list running = []
    try:
        for loop in loops:
            try:
                if loop.begin_run():
                    running.append(loop)
            except Exception as error:
                errors.append(error)
        if running:
            pool.run([loop.gameboy for loop in running], (<FrameLoop>running[0]).count, errors)
        return running
    finally:
        for loop in running:
            loop.end_run()


cdef list pyboy_tick_all(ThreadPool pool, list pyboys, count, bint render, bint sound):
    cdef FrameLoop loop
    cdef list begun = [], errors = []
    try:
        for item in pyboys:
            if not isinstance(item, QuickPyBoy):
                raise InvalidValueError(f"{item!r} is not a PyBoy; give a list of GameBoys, or of PyBoys")
            loop = (<QuickPyBoy>item).loop()
            if loop.ticking and loop in begun:
                raise InvalidValueError("a PyBoy is in the list twice; give each one once")
            loop.begin_tick(count, render, sound)
            begun.append(loop)
        running = begun
        while running:
            running = pyboy_run_all(pool, running, errors)
        results = [loop.end_tick() for loop in begun]
        if errors:
            raise errors[0]
        return results
    finally:
        for loop in begun:
            loop.ticking = False
