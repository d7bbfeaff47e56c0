# Before has a network, a subnet in that network, and
# a server in that subnet. All three blocks are now gone.

resource "terraform_data" "logs" {}
