# Stage v1: one page that keeps its scores in the browser. The server only hands it out.
stage: v1
listen: ":8080"
