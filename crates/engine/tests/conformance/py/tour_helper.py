def halved(number):
    return number // 2
