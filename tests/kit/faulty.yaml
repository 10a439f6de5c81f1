# A plug-in that goes wrong on request.
physics: faulty
