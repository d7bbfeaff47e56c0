module "network" {
  source = "./network"
}

module "app" {
  source    = "./app"
  subnet_id = module.network.subnet_id
}
