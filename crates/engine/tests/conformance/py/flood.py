while True:
    try:
        print("more")  # @ends output
    except BaseException:
        continue
