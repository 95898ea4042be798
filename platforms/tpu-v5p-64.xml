<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Written by shardsim: 64 devices, 1 slice of 4x4x4 chips, wrapped, links of 100 GB/s.
     A host's speed is its dense bf16 peak, and a link has the rate that traffic gets.
     The link "hop" is free, and only steers the routing.
     Hosts inherit the properties of their zones. -->
<platform version="4.1">
<zone id="world" routing="Full">
  <prop id="name" value="TPU v5p"/>
  <prop id="flops_fp32" value="76.5 TFLOP/s"/>
  <prop id="flops_tf32" value="153 TFLOP/s"/>
  <prop id="flops_fp8" value="459 TFLOP/s"/>
  <prop id="memory" value="102005473280"/>
  <prop id="runtime_memory" value="268435456"/>
  <prop id="memory_bandwidth" value="2765000000000"/>
  <prop id="sustained_clock" value="0.915"/>
  <prop id="clock_spread" value="0.00555"/>
  <prop id="matmul_efficiency" value="0.82"/>
  <prop id="fp8_matmul_efficiency" value="0.82"/>
  <prop id="memory_efficiency" value="0.871"/>
  <prop id="embedding_efficiency" value="0.0552"/>
  <prop id="flash1_efficiency" value="0.4"/>
  <prop id="flash2_efficiency" value="0.4"/>
  <prop id="vendor_attention_efficiency" value="0.429"/>
  <prop id="head_dim_multiple" value="128"/>
  <prop id="compute_units" value="2"/>
  <prop id="tile" value="128"/>
  <prop id="kernel_latency" value="1.76 us"/>
  <prop id="collective_latency" value="4 us"/>
  <prop id="collective_share" value="0.0781"/>
  <prop id="host_devices" value="4"/>
  <prop id="host_bandwidth" value="12 GB/s"/>
  <prop id="host_memory" value="448 GB"/>
  <prop id="host_optimizer_bandwidth" value="150 GB/s"/>
  <zone id="empty" routing="None"/>
  <link id="hop" bandwidth="1000EBps" latency="0s" sharing_policy="FATPIPE"/>
  <link id="ici_x0" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x1" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x2" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x3" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x4" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x5" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x6" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x7" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x8" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x9" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x10" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x11" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x12" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x13" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x14" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x15" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x16" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x17" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x18" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x19" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x20" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x21" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x22" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x23" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x24" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x25" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x26" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x27" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x28" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x29" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x30" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x31" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x32" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x33" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x34" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x35" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x36" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x37" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x38" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x39" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x40" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x41" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x42" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x43" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x44" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x45" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x46" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x47" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x48" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x49" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x50" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x51" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x52" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x53" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x54" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x55" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x56" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x57" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x58" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x59" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x60" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x61" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x62" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x63" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y0" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y1" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y2" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y3" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y4" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y5" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y6" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y7" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y8" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y9" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y10" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y11" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y12" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y13" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y14" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y15" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y16" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y17" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y18" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y19" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y20" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y21" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y22" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y23" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y24" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y25" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y26" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y27" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y28" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y29" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y30" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y31" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y32" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y33" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y34" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y35" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y36" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y37" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y38" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y39" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y40" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y41" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y42" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y43" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y44" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y45" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y46" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y47" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y48" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y49" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y50" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y51" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y52" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y53" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y54" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y55" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y56" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y57" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y58" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y59" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y60" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y61" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y62" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y63" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z0" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z1" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z2" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z3" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z4" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z5" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z6" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z7" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z8" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z9" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z10" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z11" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z12" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z13" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z14" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z15" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z16" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z17" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z18" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z19" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z20" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z21" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z22" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z23" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z24" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z25" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z26" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z27" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z28" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z29" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z30" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z31" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z32" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z33" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z34" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z35" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z36" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z37" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z38" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z39" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z40" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z41" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z42" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z43" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z44" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z45" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z46" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z47" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z48" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z49" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z50" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z51" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z52" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z53" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z54" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z55" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z56" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z57" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z58" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z59" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z60" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z61" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z62" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z63" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie0" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie1" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie2" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie3" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie4" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie5" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie6" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie7" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie8" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie9" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie10" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie11" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie12" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie13" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie14" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie15" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie16" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie17" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie18" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie19" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie20" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie21" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie22" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie23" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie24" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie25" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie26" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie27" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie28" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie29" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie30" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie31" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie32" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie33" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie34" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie35" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie36" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie37" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie38" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie39" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie40" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie41" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie42" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie43" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie44" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie45" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie46" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie47" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie48" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie49" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie50" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie51" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie52" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie53" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie54" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie55" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie56" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie57" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie58" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie59" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie60" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie61" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie62" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie63" bandwidth="12GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="memory0" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory1" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory2" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory3" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory4" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory5" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory6" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory7" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory8" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory9" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory10" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory11" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory12" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory13" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory14" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="memory15" bandwidth="1000000000000GBps" latency="0us" sharing_policy="FATPIPE"/>
  <link id="cpu0" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu1" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu2" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu3" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu4" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu5" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu6" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu7" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu8" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu9" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu10" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu11" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu12" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu13" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu14" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu15" bandwidth="150GBps" latency="0us" sharing_policy="SHARED"/>
  <zone id="pod0" routing="DijkstraCache">
    <host id="tpu0" speed="459Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="0,0,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory0" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="0"/></host>
    <host id="host_cpu0" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="0"/></host>
    <host id="tpu1" speed="459Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="0,0,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu2" speed="459Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="0,0,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu3" speed="459Tf"><prop id="node" value="0"/><prop id="domain" value="0"/><prop id="coordinates" value="0,0,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu4" speed="459Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="0,1,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory1" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="1"/></host>
    <host id="host_cpu1" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="1"/></host>
    <host id="tpu5" speed="459Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="0,1,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu6" speed="459Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="0,1,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu7" speed="459Tf"><prop id="node" value="1"/><prop id="domain" value="0"/><prop id="coordinates" value="0,1,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu8" speed="459Tf"><prop id="node" value="2"/><prop id="domain" value="0"/><prop id="coordinates" value="0,2,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory2" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="2"/></host>
    <host id="host_cpu2" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="2"/></host>
    <host id="tpu9" speed="459Tf"><prop id="node" value="2"/><prop id="domain" value="0"/><prop id="coordinates" value="0,2,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu10" speed="459Tf"><prop id="node" value="2"/><prop id="domain" value="0"/><prop id="coordinates" value="0,2,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu11" speed="459Tf"><prop id="node" value="2"/><prop id="domain" value="0"/><prop id="coordinates" value="0,2,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu12" speed="459Tf"><prop id="node" value="3"/><prop id="domain" value="0"/><prop id="coordinates" value="0,3,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory3" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="3"/></host>
    <host id="host_cpu3" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="3"/></host>
    <host id="tpu13" speed="459Tf"><prop id="node" value="3"/><prop id="domain" value="0"/><prop id="coordinates" value="0,3,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu14" speed="459Tf"><prop id="node" value="3"/><prop id="domain" value="0"/><prop id="coordinates" value="0,3,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu15" speed="459Tf"><prop id="node" value="3"/><prop id="domain" value="0"/><prop id="coordinates" value="0,3,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu16" speed="459Tf"><prop id="node" value="4"/><prop id="domain" value="0"/><prop id="coordinates" value="1,0,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory4" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="4"/></host>
    <host id="host_cpu4" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="4"/></host>
    <host id="tpu17" speed="459Tf"><prop id="node" value="4"/><prop id="domain" value="0"/><prop id="coordinates" value="1,0,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu18" speed="459Tf"><prop id="node" value="4"/><prop id="domain" value="0"/><prop id="coordinates" value="1,0,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu19" speed="459Tf"><prop id="node" value="4"/><prop id="domain" value="0"/><prop id="coordinates" value="1,0,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu20" speed="459Tf"><prop id="node" value="5"/><prop id="domain" value="0"/><prop id="coordinates" value="1,1,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory5" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="5"/></host>
    <host id="host_cpu5" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="5"/></host>
    <host id="tpu21" speed="459Tf"><prop id="node" value="5"/><prop id="domain" value="0"/><prop id="coordinates" value="1,1,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu22" speed="459Tf"><prop id="node" value="5"/><prop id="domain" value="0"/><prop id="coordinates" value="1,1,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu23" speed="459Tf"><prop id="node" value="5"/><prop id="domain" value="0"/><prop id="coordinates" value="1,1,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu24" speed="459Tf"><prop id="node" value="6"/><prop id="domain" value="0"/><prop id="coordinates" value="1,2,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory6" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="6"/></host>
    <host id="host_cpu6" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="6"/></host>
    <host id="tpu25" speed="459Tf"><prop id="node" value="6"/><prop id="domain" value="0"/><prop id="coordinates" value="1,2,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu26" speed="459Tf"><prop id="node" value="6"/><prop id="domain" value="0"/><prop id="coordinates" value="1,2,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu27" speed="459Tf"><prop id="node" value="6"/><prop id="domain" value="0"/><prop id="coordinates" value="1,2,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu28" speed="459Tf"><prop id="node" value="7"/><prop id="domain" value="0"/><prop id="coordinates" value="1,3,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory7" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="7"/></host>
    <host id="host_cpu7" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="7"/></host>
    <host id="tpu29" speed="459Tf"><prop id="node" value="7"/><prop id="domain" value="0"/><prop id="coordinates" value="1,3,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu30" speed="459Tf"><prop id="node" value="7"/><prop id="domain" value="0"/><prop id="coordinates" value="1,3,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu31" speed="459Tf"><prop id="node" value="7"/><prop id="domain" value="0"/><prop id="coordinates" value="1,3,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu32" speed="459Tf"><prop id="node" value="8"/><prop id="domain" value="0"/><prop id="coordinates" value="2,0,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory8" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="8"/></host>
    <host id="host_cpu8" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="8"/></host>
    <host id="tpu33" speed="459Tf"><prop id="node" value="8"/><prop id="domain" value="0"/><prop id="coordinates" value="2,0,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu34" speed="459Tf"><prop id="node" value="8"/><prop id="domain" value="0"/><prop id="coordinates" value="2,0,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu35" speed="459Tf"><prop id="node" value="8"/><prop id="domain" value="0"/><prop id="coordinates" value="2,0,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu36" speed="459Tf"><prop id="node" value="9"/><prop id="domain" value="0"/><prop id="coordinates" value="2,1,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory9" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="9"/></host>
    <host id="host_cpu9" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="9"/></host>
    <host id="tpu37" speed="459Tf"><prop id="node" value="9"/><prop id="domain" value="0"/><prop id="coordinates" value="2,1,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu38" speed="459Tf"><prop id="node" value="9"/><prop id="domain" value="0"/><prop id="coordinates" value="2,1,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu39" speed="459Tf"><prop id="node" value="9"/><prop id="domain" value="0"/><prop id="coordinates" value="2,1,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu40" speed="459Tf"><prop id="node" value="10"/><prop id="domain" value="0"/><prop id="coordinates" value="2,2,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory10" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="10"/></host>
    <host id="host_cpu10" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="10"/></host>
    <host id="tpu41" speed="459Tf"><prop id="node" value="10"/><prop id="domain" value="0"/><prop id="coordinates" value="2,2,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu42" speed="459Tf"><prop id="node" value="10"/><prop id="domain" value="0"/><prop id="coordinates" value="2,2,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu43" speed="459Tf"><prop id="node" value="10"/><prop id="domain" value="0"/><prop id="coordinates" value="2,2,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu44" speed="459Tf"><prop id="node" value="11"/><prop id="domain" value="0"/><prop id="coordinates" value="2,3,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory11" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="11"/></host>
    <host id="host_cpu11" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="11"/></host>
    <host id="tpu45" speed="459Tf"><prop id="node" value="11"/><prop id="domain" value="0"/><prop id="coordinates" value="2,3,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu46" speed="459Tf"><prop id="node" value="11"/><prop id="domain" value="0"/><prop id="coordinates" value="2,3,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu47" speed="459Tf"><prop id="node" value="11"/><prop id="domain" value="0"/><prop id="coordinates" value="2,3,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu48" speed="459Tf"><prop id="node" value="12"/><prop id="domain" value="0"/><prop id="coordinates" value="3,0,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory12" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="12"/></host>
    <host id="host_cpu12" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="12"/></host>
    <host id="tpu49" speed="459Tf"><prop id="node" value="12"/><prop id="domain" value="0"/><prop id="coordinates" value="3,0,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu50" speed="459Tf"><prop id="node" value="12"/><prop id="domain" value="0"/><prop id="coordinates" value="3,0,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu51" speed="459Tf"><prop id="node" value="12"/><prop id="domain" value="0"/><prop id="coordinates" value="3,0,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu52" speed="459Tf"><prop id="node" value="13"/><prop id="domain" value="0"/><prop id="coordinates" value="3,1,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory13" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="13"/></host>
    <host id="host_cpu13" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="13"/></host>
    <host id="tpu53" speed="459Tf"><prop id="node" value="13"/><prop id="domain" value="0"/><prop id="coordinates" value="3,1,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu54" speed="459Tf"><prop id="node" value="13"/><prop id="domain" value="0"/><prop id="coordinates" value="3,1,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu55" speed="459Tf"><prop id="node" value="13"/><prop id="domain" value="0"/><prop id="coordinates" value="3,1,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu56" speed="459Tf"><prop id="node" value="14"/><prop id="domain" value="0"/><prop id="coordinates" value="3,2,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory14" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="14"/></host>
    <host id="host_cpu14" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="14"/></host>
    <host id="tpu57" speed="459Tf"><prop id="node" value="14"/><prop id="domain" value="0"/><prop id="coordinates" value="3,2,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu58" speed="459Tf"><prop id="node" value="14"/><prop id="domain" value="0"/><prop id="coordinates" value="3,2,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu59" speed="459Tf"><prop id="node" value="14"/><prop id="domain" value="0"/><prop id="coordinates" value="3,2,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu60" speed="459Tf"><prop id="node" value="15"/><prop id="domain" value="0"/><prop id="coordinates" value="3,3,0,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="host_memory15" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="15"/></host>
    <host id="host_cpu15" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="15"/></host>
    <host id="tpu61" speed="459Tf"><prop id="node" value="15"/><prop id="domain" value="0"/><prop id="coordinates" value="3,3,1,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu62" speed="459Tf"><prop id="node" value="15"/><prop id="domain" value="0"/><prop id="coordinates" value="3,3,2,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <host id="tpu63" speed="459Tf"><prop id="node" value="15"/><prop id="domain" value="0"/><prop id="coordinates" value="3,3,3,0"/><prop id="ring_lengths" value="4,4,4"/></host>
    <router id="x0"/>
    <router id="y0"/>
    <router id="z0"/>
    <router id="out0"/>
    <router id="x1"/>
    <router id="y1"/>
    <router id="z1"/>
    <router id="out1"/>
    <router id="x2"/>
    <router id="y2"/>
    <router id="z2"/>
    <router id="out2"/>
    <router id="x3"/>
    <router id="y3"/>
    <router id="z3"/>
    <router id="out3"/>
    <router id="x4"/>
    <router id="y4"/>
    <router id="z4"/>
    <router id="out4"/>
    <router id="x5"/>
    <router id="y5"/>
    <router id="z5"/>
    <router id="out5"/>
    <router id="x6"/>
    <router id="y6"/>
    <router id="z6"/>
    <router id="out6"/>
    <router id="x7"/>
    <router id="y7"/>
    <router id="z7"/>
    <router id="out7"/>
    <router id="x8"/>
    <router id="y8"/>
    <router id="z8"/>
    <router id="out8"/>
    <router id="x9"/>
    <router id="y9"/>
    <router id="z9"/>
    <router id="out9"/>
    <router id="x10"/>
    <router id="y10"/>
    <router id="z10"/>
    <router id="out10"/>
    <router id="x11"/>
    <router id="y11"/>
    <router id="z11"/>
    <router id="out11"/>
    <router id="x12"/>
    <router id="y12"/>
    <router id="z12"/>
    <router id="out12"/>
    <router id="x13"/>
    <router id="y13"/>
    <router id="z13"/>
    <router id="out13"/>
    <router id="x14"/>
    <router id="y14"/>
    <router id="z14"/>
    <router id="out14"/>
    <router id="x15"/>
    <router id="y15"/>
    <router id="z15"/>
    <router id="out15"/>
    <router id="x16"/>
    <router id="y16"/>
    <router id="z16"/>
    <router id="out16"/>
    <router id="x17"/>
    <router id="y17"/>
    <router id="z17"/>
    <router id="out17"/>
    <router id="x18"/>
    <router id="y18"/>
    <router id="z18"/>
    <router id="out18"/>
    <router id="x19"/>
    <router id="y19"/>
    <router id="z19"/>
    <router id="out19"/>
    <router id="x20"/>
    <router id="y20"/>
    <router id="z20"/>
    <router id="out20"/>
    <router id="x21"/>
    <router id="y21"/>
    <router id="z21"/>
    <router id="out21"/>
    <router id="x22"/>
    <router id="y22"/>
    <router id="z22"/>
    <router id="out22"/>
    <router id="x23"/>
    <router id="y23"/>
    <router id="z23"/>
    <router id="out23"/>
    <router id="x24"/>
    <router id="y24"/>
    <router id="z24"/>
    <router id="out24"/>
    <router id="x25"/>
    <router id="y25"/>
    <router id="z25"/>
    <router id="out25"/>
    <router id="x26"/>
    <router id="y26"/>
    <router id="z26"/>
    <router id="out26"/>
    <router id="x27"/>
    <router id="y27"/>
    <router id="z27"/>
    <router id="out27"/>
    <router id="x28"/>
    <router id="y28"/>
    <router id="z28"/>
    <router id="out28"/>
    <router id="x29"/>
    <router id="y29"/>
    <router id="z29"/>
    <router id="out29"/>
    <router id="x30"/>
    <router id="y30"/>
    <router id="z30"/>
    <router id="out30"/>
    <router id="x31"/>
    <router id="y31"/>
    <router id="z31"/>
    <router id="out31"/>
    <router id="x32"/>
    <router id="y32"/>
    <router id="z32"/>
    <router id="out32"/>
    <router id="x33"/>
    <router id="y33"/>
    <router id="z33"/>
    <router id="out33"/>
    <router id="x34"/>
    <router id="y34"/>
    <router id="z34"/>
    <router id="out34"/>
    <router id="x35"/>
    <router id="y35"/>
    <router id="z35"/>
    <router id="out35"/>
    <router id="x36"/>
    <router id="y36"/>
    <router id="z36"/>
    <router id="out36"/>
    <router id="x37"/>
    <router id="y37"/>
    <router id="z37"/>
    <router id="out37"/>
    <router id="x38"/>
    <router id="y38"/>
    <router id="z38"/>
    <router id="out38"/>
    <router id="x39"/>
    <router id="y39"/>
    <router id="z39"/>
    <router id="out39"/>
    <router id="x40"/>
    <router id="y40"/>
    <router id="z40"/>
    <router id="out40"/>
    <router id="x41"/>
    <router id="y41"/>
    <router id="z41"/>
    <router id="out41"/>
    <router id="x42"/>
    <router id="y42"/>
    <router id="z42"/>
    <router id="out42"/>
    <router id="x43"/>
    <router id="y43"/>
    <router id="z43"/>
    <router id="out43"/>
    <router id="x44"/>
    <router id="y44"/>
    <router id="z44"/>
    <router id="out44"/>
    <router id="x45"/>
    <router id="y45"/>
    <router id="z45"/>
    <router id="out45"/>
    <router id="x46"/>
    <router id="y46"/>
    <router id="z46"/>
    <router id="out46"/>
    <router id="x47"/>
    <router id="y47"/>
    <router id="z47"/>
    <router id="out47"/>
    <router id="x48"/>
    <router id="y48"/>
    <router id="z48"/>
    <router id="out48"/>
    <router id="x49"/>
    <router id="y49"/>
    <router id="z49"/>
    <router id="out49"/>
    <router id="x50"/>
    <router id="y50"/>
    <router id="z50"/>
    <router id="out50"/>
    <router id="x51"/>
    <router id="y51"/>
    <router id="z51"/>
    <router id="out51"/>
    <router id="x52"/>
    <router id="y52"/>
    <router id="z52"/>
    <router id="out52"/>
    <router id="x53"/>
    <router id="y53"/>
    <router id="z53"/>
    <router id="out53"/>
    <router id="x54"/>
    <router id="y54"/>
    <router id="z54"/>
    <router id="out54"/>
    <router id="x55"/>
    <router id="y55"/>
    <router id="z55"/>
    <router id="out55"/>
    <router id="x56"/>
    <router id="y56"/>
    <router id="z56"/>
    <router id="out56"/>
    <router id="x57"/>
    <router id="y57"/>
    <router id="z57"/>
    <router id="out57"/>
    <router id="x58"/>
    <router id="y58"/>
    <router id="z58"/>
    <router id="out58"/>
    <router id="x59"/>
    <router id="y59"/>
    <router id="z59"/>
    <router id="out59"/>
    <router id="x60"/>
    <router id="y60"/>
    <router id="z60"/>
    <router id="out60"/>
    <router id="x61"/>
    <router id="y61"/>
    <router id="z61"/>
    <router id="out61"/>
    <router id="x62"/>
    <router id="y62"/>
    <router id="z62"/>
    <router id="out62"/>
    <router id="x63"/>
    <router id="y63"/>
    <router id="z63"/>
    <router id="out63"/>
    <route src="x0" dst="y0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x0" dst="y16" symmetrical="NO"><link_ctn id="ici_x0" direction="UP"/></route>
    <route src="x0" dst="y32" symmetrical="NO"><link_ctn id="ici_x0" direction="UP"/><link_ctn id="ici_x16" direction="UP"/></route>
    <route src="x0" dst="y48" symmetrical="NO"><link_ctn id="ici_x48" direction="DOWN"/></route>
    <route src="y0" dst="z0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y0" dst="z4" symmetrical="NO"><link_ctn id="ici_y0" direction="UP"/></route>
    <route src="y0" dst="z8" symmetrical="NO"><link_ctn id="ici_y0" direction="UP"/><link_ctn id="ici_y4" direction="UP"/></route>
    <route src="y0" dst="z12" symmetrical="NO"><link_ctn id="ici_y12" direction="DOWN"/></route>
    <route src="z0" dst="out0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z0" dst="out1" symmetrical="NO"><link_ctn id="ici_z0" direction="UP"/></route>
    <route src="z0" dst="out2" symmetrical="NO"><link_ctn id="ici_z0" direction="UP"/><link_ctn id="ici_z1" direction="UP"/></route>
    <route src="z0" dst="out3" symmetrical="NO"><link_ctn id="ici_z3" direction="DOWN"/></route>
    <route src="x1" dst="y1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x1" dst="y17" symmetrical="NO"><link_ctn id="ici_x1" direction="UP"/></route>
    <route src="x1" dst="y33" symmetrical="NO"><link_ctn id="ici_x1" direction="UP"/><link_ctn id="ici_x17" direction="UP"/></route>
    <route src="x1" dst="y49" symmetrical="NO"><link_ctn id="ici_x49" direction="DOWN"/></route>
    <route src="y1" dst="z1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y1" dst="z5" symmetrical="NO"><link_ctn id="ici_y1" direction="UP"/></route>
    <route src="y1" dst="z9" symmetrical="NO"><link_ctn id="ici_y1" direction="UP"/><link_ctn id="ici_y5" direction="UP"/></route>
    <route src="y1" dst="z13" symmetrical="NO"><link_ctn id="ici_y13" direction="DOWN"/></route>
    <route src="z1" dst="out0" symmetrical="NO"><link_ctn id="ici_z0" direction="DOWN"/></route>
    <route src="z1" dst="out1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z1" dst="out2" symmetrical="NO"><link_ctn id="ici_z1" direction="UP"/></route>
    <route src="z1" dst="out3" symmetrical="NO"><link_ctn id="ici_z0" direction="DOWN"/><link_ctn id="ici_z3" direction="DOWN"/></route>
    <route src="x2" dst="y2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x2" dst="y18" symmetrical="NO"><link_ctn id="ici_x2" direction="UP"/></route>
    <route src="x2" dst="y34" symmetrical="NO"><link_ctn id="ici_x2" direction="UP"/><link_ctn id="ici_x18" direction="UP"/></route>
    <route src="x2" dst="y50" symmetrical="NO"><link_ctn id="ici_x50" direction="DOWN"/></route>
    <route src="y2" dst="z2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y2" dst="z6" symmetrical="NO"><link_ctn id="ici_y2" direction="UP"/></route>
    <route src="y2" dst="z10" symmetrical="NO"><link_ctn id="ici_y2" direction="UP"/><link_ctn id="ici_y6" direction="UP"/></route>
    <route src="y2" dst="z14" symmetrical="NO"><link_ctn id="ici_y14" direction="DOWN"/></route>
    <route src="z2" dst="out0" symmetrical="NO"><link_ctn id="ici_z2" direction="UP"/><link_ctn id="ici_z3" direction="UP"/></route>
    <route src="z2" dst="out1" symmetrical="NO"><link_ctn id="ici_z1" direction="DOWN"/></route>
    <route src="z2" dst="out2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z2" dst="out3" symmetrical="NO"><link_ctn id="ici_z2" direction="UP"/></route>
    <route src="x3" dst="y3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x3" dst="y19" symmetrical="NO"><link_ctn id="ici_x3" direction="UP"/></route>
    <route src="x3" dst="y35" symmetrical="NO"><link_ctn id="ici_x3" direction="UP"/><link_ctn id="ici_x19" direction="UP"/></route>
    <route src="x3" dst="y51" symmetrical="NO"><link_ctn id="ici_x51" direction="DOWN"/></route>
    <route src="y3" dst="z3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y3" dst="z7" symmetrical="NO"><link_ctn id="ici_y3" direction="UP"/></route>
    <route src="y3" dst="z11" symmetrical="NO"><link_ctn id="ici_y3" direction="UP"/><link_ctn id="ici_y7" direction="UP"/></route>
    <route src="y3" dst="z15" symmetrical="NO"><link_ctn id="ici_y15" direction="DOWN"/></route>
    <route src="z3" dst="out0" symmetrical="NO"><link_ctn id="ici_z3" direction="UP"/></route>
    <route src="z3" dst="out1" symmetrical="NO"><link_ctn id="ici_z2" direction="DOWN"/><link_ctn id="ici_z1" direction="DOWN"/></route>
    <route src="z3" dst="out2" symmetrical="NO"><link_ctn id="ici_z2" direction="DOWN"/></route>
    <route src="z3" dst="out3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x4" dst="y4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x4" dst="y20" symmetrical="NO"><link_ctn id="ici_x4" direction="UP"/></route>
    <route src="x4" dst="y36" symmetrical="NO"><link_ctn id="ici_x4" direction="UP"/><link_ctn id="ici_x20" direction="UP"/></route>
    <route src="x4" dst="y52" symmetrical="NO"><link_ctn id="ici_x52" direction="DOWN"/></route>
    <route src="y4" dst="z0" symmetrical="NO"><link_ctn id="ici_y0" direction="DOWN"/></route>
    <route src="y4" dst="z4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y4" dst="z8" symmetrical="NO"><link_ctn id="ici_y4" direction="UP"/></route>
    <route src="y4" dst="z12" symmetrical="NO"><link_ctn id="ici_y0" direction="DOWN"/><link_ctn id="ici_y12" direction="DOWN"/></route>
    <route src="z4" dst="out4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z4" dst="out5" symmetrical="NO"><link_ctn id="ici_z4" direction="UP"/></route>
    <route src="z4" dst="out6" symmetrical="NO"><link_ctn id="ici_z4" direction="UP"/><link_ctn id="ici_z5" direction="UP"/></route>
    <route src="z4" dst="out7" symmetrical="NO"><link_ctn id="ici_z7" direction="DOWN"/></route>
    <route src="x5" dst="y5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x5" dst="y21" symmetrical="NO"><link_ctn id="ici_x5" direction="UP"/></route>
    <route src="x5" dst="y37" symmetrical="NO"><link_ctn id="ici_x5" direction="UP"/><link_ctn id="ici_x21" direction="UP"/></route>
    <route src="x5" dst="y53" symmetrical="NO"><link_ctn id="ici_x53" direction="DOWN"/></route>
    <route src="y5" dst="z1" symmetrical="NO"><link_ctn id="ici_y1" direction="DOWN"/></route>
    <route src="y5" dst="z5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y5" dst="z9" symmetrical="NO"><link_ctn id="ici_y5" direction="UP"/></route>
    <route src="y5" dst="z13" symmetrical="NO"><link_ctn id="ici_y1" direction="DOWN"/><link_ctn id="ici_y13" direction="DOWN"/></route>
    <route src="z5" dst="out4" symmetrical="NO"><link_ctn id="ici_z4" direction="DOWN"/></route>
    <route src="z5" dst="out5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z5" dst="out6" symmetrical="NO"><link_ctn id="ici_z5" direction="UP"/></route>
    <route src="z5" dst="out7" symmetrical="NO"><link_ctn id="ici_z4" direction="DOWN"/><link_ctn id="ici_z7" direction="DOWN"/></route>
    <route src="x6" dst="y6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x6" dst="y22" symmetrical="NO"><link_ctn id="ici_x6" direction="UP"/></route>
    <route src="x6" dst="y38" symmetrical="NO"><link_ctn id="ici_x6" direction="UP"/><link_ctn id="ici_x22" direction="UP"/></route>
    <route src="x6" dst="y54" symmetrical="NO"><link_ctn id="ici_x54" direction="DOWN"/></route>
    <route src="y6" dst="z2" symmetrical="NO"><link_ctn id="ici_y2" direction="DOWN"/></route>
    <route src="y6" dst="z6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y6" dst="z10" symmetrical="NO"><link_ctn id="ici_y6" direction="UP"/></route>
    <route src="y6" dst="z14" symmetrical="NO"><link_ctn id="ici_y2" direction="DOWN"/><link_ctn id="ici_y14" direction="DOWN"/></route>
    <route src="z6" dst="out4" symmetrical="NO"><link_ctn id="ici_z6" direction="UP"/><link_ctn id="ici_z7" direction="UP"/></route>
    <route src="z6" dst="out5" symmetrical="NO"><link_ctn id="ici_z5" direction="DOWN"/></route>
    <route src="z6" dst="out6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z6" dst="out7" symmetrical="NO"><link_ctn id="ici_z6" direction="UP"/></route>
    <route src="x7" dst="y7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x7" dst="y23" symmetrical="NO"><link_ctn id="ici_x7" direction="UP"/></route>
    <route src="x7" dst="y39" symmetrical="NO"><link_ctn id="ici_x7" direction="UP"/><link_ctn id="ici_x23" direction="UP"/></route>
    <route src="x7" dst="y55" symmetrical="NO"><link_ctn id="ici_x55" direction="DOWN"/></route>
    <route src="y7" dst="z3" symmetrical="NO"><link_ctn id="ici_y3" direction="DOWN"/></route>
    <route src="y7" dst="z7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y7" dst="z11" symmetrical="NO"><link_ctn id="ici_y7" direction="UP"/></route>
    <route src="y7" dst="z15" symmetrical="NO"><link_ctn id="ici_y3" direction="DOWN"/><link_ctn id="ici_y15" direction="DOWN"/></route>
    <route src="z7" dst="out4" symmetrical="NO"><link_ctn id="ici_z7" direction="UP"/></route>
    <route src="z7" dst="out5" symmetrical="NO"><link_ctn id="ici_z6" direction="DOWN"/><link_ctn id="ici_z5" direction="DOWN"/></route>
    <route src="z7" dst="out6" symmetrical="NO"><link_ctn id="ici_z6" direction="DOWN"/></route>
    <route src="z7" dst="out7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x8" dst="y8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x8" dst="y24" symmetrical="NO"><link_ctn id="ici_x8" direction="UP"/></route>
    <route src="x8" dst="y40" symmetrical="NO"><link_ctn id="ici_x8" direction="UP"/><link_ctn id="ici_x24" direction="UP"/></route>
    <route src="x8" dst="y56" symmetrical="NO"><link_ctn id="ici_x56" direction="DOWN"/></route>
    <route src="y8" dst="z0" symmetrical="NO"><link_ctn id="ici_y8" direction="UP"/><link_ctn id="ici_y12" direction="UP"/></route>
    <route src="y8" dst="z4" symmetrical="NO"><link_ctn id="ici_y4" direction="DOWN"/></route>
    <route src="y8" dst="z8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y8" dst="z12" symmetrical="NO"><link_ctn id="ici_y8" direction="UP"/></route>
    <route src="z8" dst="out8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z8" dst="out9" symmetrical="NO"><link_ctn id="ici_z8" direction="UP"/></route>
    <route src="z8" dst="out10" symmetrical="NO"><link_ctn id="ici_z8" direction="UP"/><link_ctn id="ici_z9" direction="UP"/></route>
    <route src="z8" dst="out11" symmetrical="NO"><link_ctn id="ici_z11" direction="DOWN"/></route>
    <route src="x9" dst="y9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x9" dst="y25" symmetrical="NO"><link_ctn id="ici_x9" direction="UP"/></route>
    <route src="x9" dst="y41" symmetrical="NO"><link_ctn id="ici_x9" direction="UP"/><link_ctn id="ici_x25" direction="UP"/></route>
    <route src="x9" dst="y57" symmetrical="NO"><link_ctn id="ici_x57" direction="DOWN"/></route>
    <route src="y9" dst="z1" symmetrical="NO"><link_ctn id="ici_y9" direction="UP"/><link_ctn id="ici_y13" direction="UP"/></route>
    <route src="y9" dst="z5" symmetrical="NO"><link_ctn id="ici_y5" direction="DOWN"/></route>
    <route src="y9" dst="z9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y9" dst="z13" symmetrical="NO"><link_ctn id="ici_y9" direction="UP"/></route>
    <route src="z9" dst="out8" symmetrical="NO"><link_ctn id="ici_z8" direction="DOWN"/></route>
    <route src="z9" dst="out9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z9" dst="out10" symmetrical="NO"><link_ctn id="ici_z9" direction="UP"/></route>
    <route src="z9" dst="out11" symmetrical="NO"><link_ctn id="ici_z8" direction="DOWN"/><link_ctn id="ici_z11" direction="DOWN"/></route>
    <route src="x10" dst="y10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x10" dst="y26" symmetrical="NO"><link_ctn id="ici_x10" direction="UP"/></route>
    <route src="x10" dst="y42" symmetrical="NO"><link_ctn id="ici_x10" direction="UP"/><link_ctn id="ici_x26" direction="UP"/></route>
    <route src="x10" dst="y58" symmetrical="NO"><link_ctn id="ici_x58" direction="DOWN"/></route>
    <route src="y10" dst="z2" symmetrical="NO"><link_ctn id="ici_y10" direction="UP"/><link_ctn id="ici_y14" direction="UP"/></route>
    <route src="y10" dst="z6" symmetrical="NO"><link_ctn id="ici_y6" direction="DOWN"/></route>
    <route src="y10" dst="z10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y10" dst="z14" symmetrical="NO"><link_ctn id="ici_y10" direction="UP"/></route>
    <route src="z10" dst="out8" symmetrical="NO"><link_ctn id="ici_z10" direction="UP"/><link_ctn id="ici_z11" direction="UP"/></route>
    <route src="z10" dst="out9" symmetrical="NO"><link_ctn id="ici_z9" direction="DOWN"/></route>
    <route src="z10" dst="out10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z10" dst="out11" symmetrical="NO"><link_ctn id="ici_z10" direction="UP"/></route>
    <route src="x11" dst="y11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x11" dst="y27" symmetrical="NO"><link_ctn id="ici_x11" direction="UP"/></route>
    <route src="x11" dst="y43" symmetrical="NO"><link_ctn id="ici_x11" direction="UP"/><link_ctn id="ici_x27" direction="UP"/></route>
    <route src="x11" dst="y59" symmetrical="NO"><link_ctn id="ici_x59" direction="DOWN"/></route>
    <route src="y11" dst="z3" symmetrical="NO"><link_ctn id="ici_y11" direction="UP"/><link_ctn id="ici_y15" direction="UP"/></route>
    <route src="y11" dst="z7" symmetrical="NO"><link_ctn id="ici_y7" direction="DOWN"/></route>
    <route src="y11" dst="z11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y11" dst="z15" symmetrical="NO"><link_ctn id="ici_y11" direction="UP"/></route>
    <route src="z11" dst="out8" symmetrical="NO"><link_ctn id="ici_z11" direction="UP"/></route>
    <route src="z11" dst="out9" symmetrical="NO"><link_ctn id="ici_z10" direction="DOWN"/><link_ctn id="ici_z9" direction="DOWN"/></route>
    <route src="z11" dst="out10" symmetrical="NO"><link_ctn id="ici_z10" direction="DOWN"/></route>
    <route src="z11" dst="out11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x12" dst="y12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x12" dst="y28" symmetrical="NO"><link_ctn id="ici_x12" direction="UP"/></route>
    <route src="x12" dst="y44" symmetrical="NO"><link_ctn id="ici_x12" direction="UP"/><link_ctn id="ici_x28" direction="UP"/></route>
    <route src="x12" dst="y60" symmetrical="NO"><link_ctn id="ici_x60" direction="DOWN"/></route>
    <route src="y12" dst="z0" symmetrical="NO"><link_ctn id="ici_y12" direction="UP"/></route>
    <route src="y12" dst="z4" symmetrical="NO"><link_ctn id="ici_y8" direction="DOWN"/><link_ctn id="ici_y4" direction="DOWN"/></route>
    <route src="y12" dst="z8" symmetrical="NO"><link_ctn id="ici_y8" direction="DOWN"/></route>
    <route src="y12" dst="z12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z12" dst="out12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z12" dst="out13" symmetrical="NO"><link_ctn id="ici_z12" direction="UP"/></route>
    <route src="z12" dst="out14" symmetrical="NO"><link_ctn id="ici_z12" direction="UP"/><link_ctn id="ici_z13" direction="UP"/></route>
    <route src="z12" dst="out15" symmetrical="NO"><link_ctn id="ici_z15" direction="DOWN"/></route>
    <route src="x13" dst="y13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x13" dst="y29" symmetrical="NO"><link_ctn id="ici_x13" direction="UP"/></route>
    <route src="x13" dst="y45" symmetrical="NO"><link_ctn id="ici_x13" direction="UP"/><link_ctn id="ici_x29" direction="UP"/></route>
    <route src="x13" dst="y61" symmetrical="NO"><link_ctn id="ici_x61" direction="DOWN"/></route>
    <route src="y13" dst="z1" symmetrical="NO"><link_ctn id="ici_y13" direction="UP"/></route>
    <route src="y13" dst="z5" symmetrical="NO"><link_ctn id="ici_y9" direction="DOWN"/><link_ctn id="ici_y5" direction="DOWN"/></route>
    <route src="y13" dst="z9" symmetrical="NO"><link_ctn id="ici_y9" direction="DOWN"/></route>
    <route src="y13" dst="z13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z13" dst="out12" symmetrical="NO"><link_ctn id="ici_z12" direction="DOWN"/></route>
    <route src="z13" dst="out13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z13" dst="out14" symmetrical="NO"><link_ctn id="ici_z13" direction="UP"/></route>
    <route src="z13" dst="out15" symmetrical="NO"><link_ctn id="ici_z12" direction="DOWN"/><link_ctn id="ici_z15" direction="DOWN"/></route>
    <route src="x14" dst="y14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x14" dst="y30" symmetrical="NO"><link_ctn id="ici_x14" direction="UP"/></route>
    <route src="x14" dst="y46" symmetrical="NO"><link_ctn id="ici_x14" direction="UP"/><link_ctn id="ici_x30" direction="UP"/></route>
    <route src="x14" dst="y62" symmetrical="NO"><link_ctn id="ici_x62" direction="DOWN"/></route>
    <route src="y14" dst="z2" symmetrical="NO"><link_ctn id="ici_y14" direction="UP"/></route>
    <route src="y14" dst="z6" symmetrical="NO"><link_ctn id="ici_y10" direction="DOWN"/><link_ctn id="ici_y6" direction="DOWN"/></route>
    <route src="y14" dst="z10" symmetrical="NO"><link_ctn id="ici_y10" direction="DOWN"/></route>
    <route src="y14" dst="z14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z14" dst="out12" symmetrical="NO"><link_ctn id="ici_z14" direction="UP"/><link_ctn id="ici_z15" direction="UP"/></route>
    <route src="z14" dst="out13" symmetrical="NO"><link_ctn id="ici_z13" direction="DOWN"/></route>
    <route src="z14" dst="out14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z14" dst="out15" symmetrical="NO"><link_ctn id="ici_z14" direction="UP"/></route>
    <route src="x15" dst="y15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x15" dst="y31" symmetrical="NO"><link_ctn id="ici_x15" direction="UP"/></route>
    <route src="x15" dst="y47" symmetrical="NO"><link_ctn id="ici_x15" direction="UP"/><link_ctn id="ici_x31" direction="UP"/></route>
    <route src="x15" dst="y63" symmetrical="NO"><link_ctn id="ici_x63" direction="DOWN"/></route>
    <route src="y15" dst="z3" symmetrical="NO"><link_ctn id="ici_y15" direction="UP"/></route>
    <route src="y15" dst="z7" symmetrical="NO"><link_ctn id="ici_y11" direction="DOWN"/><link_ctn id="ici_y7" direction="DOWN"/></route>
    <route src="y15" dst="z11" symmetrical="NO"><link_ctn id="ici_y11" direction="DOWN"/></route>
    <route src="y15" dst="z15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z15" dst="out12" symmetrical="NO"><link_ctn id="ici_z15" direction="UP"/></route>
    <route src="z15" dst="out13" symmetrical="NO"><link_ctn id="ici_z14" direction="DOWN"/><link_ctn id="ici_z13" direction="DOWN"/></route>
    <route src="z15" dst="out14" symmetrical="NO"><link_ctn id="ici_z14" direction="DOWN"/></route>
    <route src="z15" dst="out15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x16" dst="y0" symmetrical="NO"><link_ctn id="ici_x0" direction="DOWN"/></route>
    <route src="x16" dst="y16" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x16" dst="y32" symmetrical="NO"><link_ctn id="ici_x16" direction="UP"/></route>
    <route src="x16" dst="y48" symmetrical="NO"><link_ctn id="ici_x0" direction="DOWN"/><link_ctn id="ici_x48" direction="DOWN"/></route>
    <route src="y16" dst="z16" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y16" dst="z20" symmetrical="NO"><link_ctn id="ici_y16" direction="UP"/></route>
    <route src="y16" dst="z24" symmetrical="NO"><link_ctn id="ici_y16" direction="UP"/><link_ctn id="ici_y20" direction="UP"/></route>
    <route src="y16" dst="z28" symmetrical="NO"><link_ctn id="ici_y28" direction="DOWN"/></route>
    <route src="z16" dst="out16" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z16" dst="out17" symmetrical="NO"><link_ctn id="ici_z16" direction="UP"/></route>
    <route src="z16" dst="out18" symmetrical="NO"><link_ctn id="ici_z16" direction="UP"/><link_ctn id="ici_z17" direction="UP"/></route>
    <route src="z16" dst="out19" symmetrical="NO"><link_ctn id="ici_z19" direction="DOWN"/></route>
    <route src="x17" dst="y1" symmetrical="NO"><link_ctn id="ici_x1" direction="DOWN"/></route>
    <route src="x17" dst="y17" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x17" dst="y33" symmetrical="NO"><link_ctn id="ici_x17" direction="UP"/></route>
    <route src="x17" dst="y49" symmetrical="NO"><link_ctn id="ici_x1" direction="DOWN"/><link_ctn id="ici_x49" direction="DOWN"/></route>
    <route src="y17" dst="z17" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y17" dst="z21" symmetrical="NO"><link_ctn id="ici_y17" direction="UP"/></route>
    <route src="y17" dst="z25" symmetrical="NO"><link_ctn id="ici_y17" direction="UP"/><link_ctn id="ici_y21" direction="UP"/></route>
    <route src="y17" dst="z29" symmetrical="NO"><link_ctn id="ici_y29" direction="DOWN"/></route>
    <route src="z17" dst="out16" symmetrical="NO"><link_ctn id="ici_z16" direction="DOWN"/></route>
    <route src="z17" dst="out17" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z17" dst="out18" symmetrical="NO"><link_ctn id="ici_z17" direction="UP"/></route>
    <route src="z17" dst="out19" symmetrical="NO"><link_ctn id="ici_z16" direction="DOWN"/><link_ctn id="ici_z19" direction="DOWN"/></route>
    <route src="x18" dst="y2" symmetrical="NO"><link_ctn id="ici_x2" direction="DOWN"/></route>
    <route src="x18" dst="y18" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x18" dst="y34" symmetrical="NO"><link_ctn id="ici_x18" direction="UP"/></route>
    <route src="x18" dst="y50" symmetrical="NO"><link_ctn id="ici_x2" direction="DOWN"/><link_ctn id="ici_x50" direction="DOWN"/></route>
    <route src="y18" dst="z18" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y18" dst="z22" symmetrical="NO"><link_ctn id="ici_y18" direction="UP"/></route>
    <route src="y18" dst="z26" symmetrical="NO"><link_ctn id="ici_y18" direction="UP"/><link_ctn id="ici_y22" direction="UP"/></route>
    <route src="y18" dst="z30" symmetrical="NO"><link_ctn id="ici_y30" direction="DOWN"/></route>
    <route src="z18" dst="out16" symmetrical="NO"><link_ctn id="ici_z18" direction="UP"/><link_ctn id="ici_z19" direction="UP"/></route>
    <route src="z18" dst="out17" symmetrical="NO"><link_ctn id="ici_z17" direction="DOWN"/></route>
    <route src="z18" dst="out18" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z18" dst="out19" symmetrical="NO"><link_ctn id="ici_z18" direction="UP"/></route>
    <route src="x19" dst="y3" symmetrical="NO"><link_ctn id="ici_x3" direction="DOWN"/></route>
    <route src="x19" dst="y19" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x19" dst="y35" symmetrical="NO"><link_ctn id="ici_x19" direction="UP"/></route>
    <route src="x19" dst="y51" symmetrical="NO"><link_ctn id="ici_x3" direction="DOWN"/><link_ctn id="ici_x51" direction="DOWN"/></route>
    <route src="y19" dst="z19" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y19" dst="z23" symmetrical="NO"><link_ctn id="ici_y19" direction="UP"/></route>
    <route src="y19" dst="z27" symmetrical="NO"><link_ctn id="ici_y19" direction="UP"/><link_ctn id="ici_y23" direction="UP"/></route>
    <route src="y19" dst="z31" symmetrical="NO"><link_ctn id="ici_y31" direction="DOWN"/></route>
    <route src="z19" dst="out16" symmetrical="NO"><link_ctn id="ici_z19" direction="UP"/></route>
    <route src="z19" dst="out17" symmetrical="NO"><link_ctn id="ici_z18" direction="DOWN"/><link_ctn id="ici_z17" direction="DOWN"/></route>
    <route src="z19" dst="out18" symmetrical="NO"><link_ctn id="ici_z18" direction="DOWN"/></route>
    <route src="z19" dst="out19" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x20" dst="y4" symmetrical="NO"><link_ctn id="ici_x4" direction="DOWN"/></route>
    <route src="x20" dst="y20" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x20" dst="y36" symmetrical="NO"><link_ctn id="ici_x20" direction="UP"/></route>
    <route src="x20" dst="y52" symmetrical="NO"><link_ctn id="ici_x4" direction="DOWN"/><link_ctn id="ici_x52" direction="DOWN"/></route>
    <route src="y20" dst="z16" symmetrical="NO"><link_ctn id="ici_y16" direction="DOWN"/></route>
    <route src="y20" dst="z20" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y20" dst="z24" symmetrical="NO"><link_ctn id="ici_y20" direction="UP"/></route>
    <route src="y20" dst="z28" symmetrical="NO"><link_ctn id="ici_y16" direction="DOWN"/><link_ctn id="ici_y28" direction="DOWN"/></route>
    <route src="z20" dst="out20" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z20" dst="out21" symmetrical="NO"><link_ctn id="ici_z20" direction="UP"/></route>
    <route src="z20" dst="out22" symmetrical="NO"><link_ctn id="ici_z20" direction="UP"/><link_ctn id="ici_z21" direction="UP"/></route>
    <route src="z20" dst="out23" symmetrical="NO"><link_ctn id="ici_z23" direction="DOWN"/></route>
    <route src="x21" dst="y5" symmetrical="NO"><link_ctn id="ici_x5" direction="DOWN"/></route>
    <route src="x21" dst="y21" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x21" dst="y37" symmetrical="NO"><link_ctn id="ici_x21" direction="UP"/></route>
    <route src="x21" dst="y53" symmetrical="NO"><link_ctn id="ici_x5" direction="DOWN"/><link_ctn id="ici_x53" direction="DOWN"/></route>
    <route src="y21" dst="z17" symmetrical="NO"><link_ctn id="ici_y17" direction="DOWN"/></route>
    <route src="y21" dst="z21" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y21" dst="z25" symmetrical="NO"><link_ctn id="ici_y21" direction="UP"/></route>
    <route src="y21" dst="z29" symmetrical="NO"><link_ctn id="ici_y17" direction="DOWN"/><link_ctn id="ici_y29" direction="DOWN"/></route>
    <route src="z21" dst="out20" symmetrical="NO"><link_ctn id="ici_z20" direction="DOWN"/></route>
    <route src="z21" dst="out21" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z21" dst="out22" symmetrical="NO"><link_ctn id="ici_z21" direction="UP"/></route>
    <route src="z21" dst="out23" symmetrical="NO"><link_ctn id="ici_z20" direction="DOWN"/><link_ctn id="ici_z23" direction="DOWN"/></route>
    <route src="x22" dst="y6" symmetrical="NO"><link_ctn id="ici_x6" direction="DOWN"/></route>
    <route src="x22" dst="y22" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x22" dst="y38" symmetrical="NO"><link_ctn id="ici_x22" direction="UP"/></route>
    <route src="x22" dst="y54" symmetrical="NO"><link_ctn id="ici_x6" direction="DOWN"/><link_ctn id="ici_x54" direction="DOWN"/></route>
    <route src="y22" dst="z18" symmetrical="NO"><link_ctn id="ici_y18" direction="DOWN"/></route>
    <route src="y22" dst="z22" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y22" dst="z26" symmetrical="NO"><link_ctn id="ici_y22" direction="UP"/></route>
    <route src="y22" dst="z30" symmetrical="NO"><link_ctn id="ici_y18" direction="DOWN"/><link_ctn id="ici_y30" direction="DOWN"/></route>
    <route src="z22" dst="out20" symmetrical="NO"><link_ctn id="ici_z22" direction="UP"/><link_ctn id="ici_z23" direction="UP"/></route>
    <route src="z22" dst="out21" symmetrical="NO"><link_ctn id="ici_z21" direction="DOWN"/></route>
    <route src="z22" dst="out22" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z22" dst="out23" symmetrical="NO"><link_ctn id="ici_z22" direction="UP"/></route>
    <route src="x23" dst="y7" symmetrical="NO"><link_ctn id="ici_x7" direction="DOWN"/></route>
    <route src="x23" dst="y23" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x23" dst="y39" symmetrical="NO"><link_ctn id="ici_x23" direction="UP"/></route>
    <route src="x23" dst="y55" symmetrical="NO"><link_ctn id="ici_x7" direction="DOWN"/><link_ctn id="ici_x55" direction="DOWN"/></route>
    <route src="y23" dst="z19" symmetrical="NO"><link_ctn id="ici_y19" direction="DOWN"/></route>
    <route src="y23" dst="z23" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y23" dst="z27" symmetrical="NO"><link_ctn id="ici_y23" direction="UP"/></route>
    <route src="y23" dst="z31" symmetrical="NO"><link_ctn id="ici_y19" direction="DOWN"/><link_ctn id="ici_y31" direction="DOWN"/></route>
    <route src="z23" dst="out20" symmetrical="NO"><link_ctn id="ici_z23" direction="UP"/></route>
    <route src="z23" dst="out21" symmetrical="NO"><link_ctn id="ici_z22" direction="DOWN"/><link_ctn id="ici_z21" direction="DOWN"/></route>
    <route src="z23" dst="out22" symmetrical="NO"><link_ctn id="ici_z22" direction="DOWN"/></route>
    <route src="z23" dst="out23" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x24" dst="y8" symmetrical="NO"><link_ctn id="ici_x8" direction="DOWN"/></route>
    <route src="x24" dst="y24" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x24" dst="y40" symmetrical="NO"><link_ctn id="ici_x24" direction="UP"/></route>
    <route src="x24" dst="y56" symmetrical="NO"><link_ctn id="ici_x8" direction="DOWN"/><link_ctn id="ici_x56" direction="DOWN"/></route>
    <route src="y24" dst="z16" symmetrical="NO"><link_ctn id="ici_y24" direction="UP"/><link_ctn id="ici_y28" direction="UP"/></route>
    <route src="y24" dst="z20" symmetrical="NO"><link_ctn id="ici_y20" direction="DOWN"/></route>
    <route src="y24" dst="z24" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y24" dst="z28" symmetrical="NO"><link_ctn id="ici_y24" direction="UP"/></route>
    <route src="z24" dst="out24" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z24" dst="out25" symmetrical="NO"><link_ctn id="ici_z24" direction="UP"/></route>
    <route src="z24" dst="out26" symmetrical="NO"><link_ctn id="ici_z24" direction="UP"/><link_ctn id="ici_z25" direction="UP"/></route>
    <route src="z24" dst="out27" symmetrical="NO"><link_ctn id="ici_z27" direction="DOWN"/></route>
    <route src="x25" dst="y9" symmetrical="NO"><link_ctn id="ici_x9" direction="DOWN"/></route>
    <route src="x25" dst="y25" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x25" dst="y41" symmetrical="NO"><link_ctn id="ici_x25" direction="UP"/></route>
    <route src="x25" dst="y57" symmetrical="NO"><link_ctn id="ici_x9" direction="DOWN"/><link_ctn id="ici_x57" direction="DOWN"/></route>
    <route src="y25" dst="z17" symmetrical="NO"><link_ctn id="ici_y25" direction="UP"/><link_ctn id="ici_y29" direction="UP"/></route>
    <route src="y25" dst="z21" symmetrical="NO"><link_ctn id="ici_y21" direction="DOWN"/></route>
    <route src="y25" dst="z25" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y25" dst="z29" symmetrical="NO"><link_ctn id="ici_y25" direction="UP"/></route>
    <route src="z25" dst="out24" symmetrical="NO"><link_ctn id="ici_z24" direction="DOWN"/></route>
    <route src="z25" dst="out25" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z25" dst="out26" symmetrical="NO"><link_ctn id="ici_z25" direction="UP"/></route>
    <route src="z25" dst="out27" symmetrical="NO"><link_ctn id="ici_z24" direction="DOWN"/><link_ctn id="ici_z27" direction="DOWN"/></route>
    <route src="x26" dst="y10" symmetrical="NO"><link_ctn id="ici_x10" direction="DOWN"/></route>
    <route src="x26" dst="y26" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x26" dst="y42" symmetrical="NO"><link_ctn id="ici_x26" direction="UP"/></route>
    <route src="x26" dst="y58" symmetrical="NO"><link_ctn id="ici_x10" direction="DOWN"/><link_ctn id="ici_x58" direction="DOWN"/></route>
    <route src="y26" dst="z18" symmetrical="NO"><link_ctn id="ici_y26" direction="UP"/><link_ctn id="ici_y30" direction="UP"/></route>
    <route src="y26" dst="z22" symmetrical="NO"><link_ctn id="ici_y22" direction="DOWN"/></route>
    <route src="y26" dst="z26" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y26" dst="z30" symmetrical="NO"><link_ctn id="ici_y26" direction="UP"/></route>
    <route src="z26" dst="out24" symmetrical="NO"><link_ctn id="ici_z26" direction="UP"/><link_ctn id="ici_z27" direction="UP"/></route>
    <route src="z26" dst="out25" symmetrical="NO"><link_ctn id="ici_z25" direction="DOWN"/></route>
    <route src="z26" dst="out26" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z26" dst="out27" symmetrical="NO"><link_ctn id="ici_z26" direction="UP"/></route>
    <route src="x27" dst="y11" symmetrical="NO"><link_ctn id="ici_x11" direction="DOWN"/></route>
    <route src="x27" dst="y27" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x27" dst="y43" symmetrical="NO"><link_ctn id="ici_x27" direction="UP"/></route>
    <route src="x27" dst="y59" symmetrical="NO"><link_ctn id="ici_x11" direction="DOWN"/><link_ctn id="ici_x59" direction="DOWN"/></route>
    <route src="y27" dst="z19" symmetrical="NO"><link_ctn id="ici_y27" direction="UP"/><link_ctn id="ici_y31" direction="UP"/></route>
    <route src="y27" dst="z23" symmetrical="NO"><link_ctn id="ici_y23" direction="DOWN"/></route>
    <route src="y27" dst="z27" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y27" dst="z31" symmetrical="NO"><link_ctn id="ici_y27" direction="UP"/></route>
    <route src="z27" dst="out24" symmetrical="NO"><link_ctn id="ici_z27" direction="UP"/></route>
    <route src="z27" dst="out25" symmetrical="NO"><link_ctn id="ici_z26" direction="DOWN"/><link_ctn id="ici_z25" direction="DOWN"/></route>
    <route src="z27" dst="out26" symmetrical="NO"><link_ctn id="ici_z26" direction="DOWN"/></route>
    <route src="z27" dst="out27" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x28" dst="y12" symmetrical="NO"><link_ctn id="ici_x12" direction="DOWN"/></route>
    <route src="x28" dst="y28" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x28" dst="y44" symmetrical="NO"><link_ctn id="ici_x28" direction="UP"/></route>
    <route src="x28" dst="y60" symmetrical="NO"><link_ctn id="ici_x12" direction="DOWN"/><link_ctn id="ici_x60" direction="DOWN"/></route>
    <route src="y28" dst="z16" symmetrical="NO"><link_ctn id="ici_y28" direction="UP"/></route>
    <route src="y28" dst="z20" symmetrical="NO"><link_ctn id="ici_y24" direction="DOWN"/><link_ctn id="ici_y20" direction="DOWN"/></route>
    <route src="y28" dst="z24" symmetrical="NO"><link_ctn id="ici_y24" direction="DOWN"/></route>
    <route src="y28" dst="z28" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z28" dst="out28" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z28" dst="out29" symmetrical="NO"><link_ctn id="ici_z28" direction="UP"/></route>
    <route src="z28" dst="out30" symmetrical="NO"><link_ctn id="ici_z28" direction="UP"/><link_ctn id="ici_z29" direction="UP"/></route>
    <route src="z28" dst="out31" symmetrical="NO"><link_ctn id="ici_z31" direction="DOWN"/></route>
    <route src="x29" dst="y13" symmetrical="NO"><link_ctn id="ici_x13" direction="DOWN"/></route>
    <route src="x29" dst="y29" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x29" dst="y45" symmetrical="NO"><link_ctn id="ici_x29" direction="UP"/></route>
    <route src="x29" dst="y61" symmetrical="NO"><link_ctn id="ici_x13" direction="DOWN"/><link_ctn id="ici_x61" direction="DOWN"/></route>
    <route src="y29" dst="z17" symmetrical="NO"><link_ctn id="ici_y29" direction="UP"/></route>
    <route src="y29" dst="z21" symmetrical="NO"><link_ctn id="ici_y25" direction="DOWN"/><link_ctn id="ici_y21" direction="DOWN"/></route>
    <route src="y29" dst="z25" symmetrical="NO"><link_ctn id="ici_y25" direction="DOWN"/></route>
    <route src="y29" dst="z29" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z29" dst="out28" symmetrical="NO"><link_ctn id="ici_z28" direction="DOWN"/></route>
    <route src="z29" dst="out29" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z29" dst="out30" symmetrical="NO"><link_ctn id="ici_z29" direction="UP"/></route>
    <route src="z29" dst="out31" symmetrical="NO"><link_ctn id="ici_z28" direction="DOWN"/><link_ctn id="ici_z31" direction="DOWN"/></route>
    <route src="x30" dst="y14" symmetrical="NO"><link_ctn id="ici_x14" direction="DOWN"/></route>
    <route src="x30" dst="y30" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x30" dst="y46" symmetrical="NO"><link_ctn id="ici_x30" direction="UP"/></route>
    <route src="x30" dst="y62" symmetrical="NO"><link_ctn id="ici_x14" direction="DOWN"/><link_ctn id="ici_x62" direction="DOWN"/></route>
    <route src="y30" dst="z18" symmetrical="NO"><link_ctn id="ici_y30" direction="UP"/></route>
    <route src="y30" dst="z22" symmetrical="NO"><link_ctn id="ici_y26" direction="DOWN"/><link_ctn id="ici_y22" direction="DOWN"/></route>
    <route src="y30" dst="z26" symmetrical="NO"><link_ctn id="ici_y26" direction="DOWN"/></route>
    <route src="y30" dst="z30" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z30" dst="out28" symmetrical="NO"><link_ctn id="ici_z30" direction="UP"/><link_ctn id="ici_z31" direction="UP"/></route>
    <route src="z30" dst="out29" symmetrical="NO"><link_ctn id="ici_z29" direction="DOWN"/></route>
    <route src="z30" dst="out30" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z30" dst="out31" symmetrical="NO"><link_ctn id="ici_z30" direction="UP"/></route>
    <route src="x31" dst="y15" symmetrical="NO"><link_ctn id="ici_x15" direction="DOWN"/></route>
    <route src="x31" dst="y31" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x31" dst="y47" symmetrical="NO"><link_ctn id="ici_x31" direction="UP"/></route>
    <route src="x31" dst="y63" symmetrical="NO"><link_ctn id="ici_x15" direction="DOWN"/><link_ctn id="ici_x63" direction="DOWN"/></route>
    <route src="y31" dst="z19" symmetrical="NO"><link_ctn id="ici_y31" direction="UP"/></route>
    <route src="y31" dst="z23" symmetrical="NO"><link_ctn id="ici_y27" direction="DOWN"/><link_ctn id="ici_y23" direction="DOWN"/></route>
    <route src="y31" dst="z27" symmetrical="NO"><link_ctn id="ici_y27" direction="DOWN"/></route>
    <route src="y31" dst="z31" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z31" dst="out28" symmetrical="NO"><link_ctn id="ici_z31" direction="UP"/></route>
    <route src="z31" dst="out29" symmetrical="NO"><link_ctn id="ici_z30" direction="DOWN"/><link_ctn id="ici_z29" direction="DOWN"/></route>
    <route src="z31" dst="out30" symmetrical="NO"><link_ctn id="ici_z30" direction="DOWN"/></route>
    <route src="z31" dst="out31" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x32" dst="y0" symmetrical="NO"><link_ctn id="ici_x32" direction="UP"/><link_ctn id="ici_x48" direction="UP"/></route>
    <route src="x32" dst="y16" symmetrical="NO"><link_ctn id="ici_x16" direction="DOWN"/></route>
    <route src="x32" dst="y32" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x32" dst="y48" symmetrical="NO"><link_ctn id="ici_x32" direction="UP"/></route>
    <route src="y32" dst="z32" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y32" dst="z36" symmetrical="NO"><link_ctn id="ici_y32" direction="UP"/></route>
    <route src="y32" dst="z40" symmetrical="NO"><link_ctn id="ici_y32" direction="UP"/><link_ctn id="ici_y36" direction="UP"/></route>
    <route src="y32" dst="z44" symmetrical="NO"><link_ctn id="ici_y44" direction="DOWN"/></route>
    <route src="z32" dst="out32" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z32" dst="out33" symmetrical="NO"><link_ctn id="ici_z32" direction="UP"/></route>
    <route src="z32" dst="out34" symmetrical="NO"><link_ctn id="ici_z32" direction="UP"/><link_ctn id="ici_z33" direction="UP"/></route>
    <route src="z32" dst="out35" symmetrical="NO"><link_ctn id="ici_z35" direction="DOWN"/></route>
    <route src="x33" dst="y1" symmetrical="NO"><link_ctn id="ici_x33" direction="UP"/><link_ctn id="ici_x49" direction="UP"/></route>
    <route src="x33" dst="y17" symmetrical="NO"><link_ctn id="ici_x17" direction="DOWN"/></route>
    <route src="x33" dst="y33" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x33" dst="y49" symmetrical="NO"><link_ctn id="ici_x33" direction="UP"/></route>
    <route src="y33" dst="z33" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y33" dst="z37" symmetrical="NO"><link_ctn id="ici_y33" direction="UP"/></route>
    <route src="y33" dst="z41" symmetrical="NO"><link_ctn id="ici_y33" direction="UP"/><link_ctn id="ici_y37" direction="UP"/></route>
    <route src="y33" dst="z45" symmetrical="NO"><link_ctn id="ici_y45" direction="DOWN"/></route>
    <route src="z33" dst="out32" symmetrical="NO"><link_ctn id="ici_z32" direction="DOWN"/></route>
    <route src="z33" dst="out33" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z33" dst="out34" symmetrical="NO"><link_ctn id="ici_z33" direction="UP"/></route>
    <route src="z33" dst="out35" symmetrical="NO"><link_ctn id="ici_z32" direction="DOWN"/><link_ctn id="ici_z35" direction="DOWN"/></route>
    <route src="x34" dst="y2" symmetrical="NO"><link_ctn id="ici_x34" direction="UP"/><link_ctn id="ici_x50" direction="UP"/></route>
    <route src="x34" dst="y18" symmetrical="NO"><link_ctn id="ici_x18" direction="DOWN"/></route>
    <route src="x34" dst="y34" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x34" dst="y50" symmetrical="NO"><link_ctn id="ici_x34" direction="UP"/></route>
    <route src="y34" dst="z34" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y34" dst="z38" symmetrical="NO"><link_ctn id="ici_y34" direction="UP"/></route>
    <route src="y34" dst="z42" symmetrical="NO"><link_ctn id="ici_y34" direction="UP"/><link_ctn id="ici_y38" direction="UP"/></route>
    <route src="y34" dst="z46" symmetrical="NO"><link_ctn id="ici_y46" direction="DOWN"/></route>
    <route src="z34" dst="out32" symmetrical="NO"><link_ctn id="ici_z34" direction="UP"/><link_ctn id="ici_z35" direction="UP"/></route>
    <route src="z34" dst="out33" symmetrical="NO"><link_ctn id="ici_z33" direction="DOWN"/></route>
    <route src="z34" dst="out34" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z34" dst="out35" symmetrical="NO"><link_ctn id="ici_z34" direction="UP"/></route>
    <route src="x35" dst="y3" symmetrical="NO"><link_ctn id="ici_x35" direction="UP"/><link_ctn id="ici_x51" direction="UP"/></route>
    <route src="x35" dst="y19" symmetrical="NO"><link_ctn id="ici_x19" direction="DOWN"/></route>
    <route src="x35" dst="y35" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x35" dst="y51" symmetrical="NO"><link_ctn id="ici_x35" direction="UP"/></route>
    <route src="y35" dst="z35" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y35" dst="z39" symmetrical="NO"><link_ctn id="ici_y35" direction="UP"/></route>
    <route src="y35" dst="z43" symmetrical="NO"><link_ctn id="ici_y35" direction="UP"/><link_ctn id="ici_y39" direction="UP"/></route>
    <route src="y35" dst="z47" symmetrical="NO"><link_ctn id="ici_y47" direction="DOWN"/></route>
    <route src="z35" dst="out32" symmetrical="NO"><link_ctn id="ici_z35" direction="UP"/></route>
    <route src="z35" dst="out33" symmetrical="NO"><link_ctn id="ici_z34" direction="DOWN"/><link_ctn id="ici_z33" direction="DOWN"/></route>
    <route src="z35" dst="out34" symmetrical="NO"><link_ctn id="ici_z34" direction="DOWN"/></route>
    <route src="z35" dst="out35" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x36" dst="y4" symmetrical="NO"><link_ctn id="ici_x36" direction="UP"/><link_ctn id="ici_x52" direction="UP"/></route>
    <route src="x36" dst="y20" symmetrical="NO"><link_ctn id="ici_x20" direction="DOWN"/></route>
    <route src="x36" dst="y36" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x36" dst="y52" symmetrical="NO"><link_ctn id="ici_x36" direction="UP"/></route>
    <route src="y36" dst="z32" symmetrical="NO"><link_ctn id="ici_y32" direction="DOWN"/></route>
    <route src="y36" dst="z36" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y36" dst="z40" symmetrical="NO"><link_ctn id="ici_y36" direction="UP"/></route>
    <route src="y36" dst="z44" symmetrical="NO"><link_ctn id="ici_y32" direction="DOWN"/><link_ctn id="ici_y44" direction="DOWN"/></route>
    <route src="z36" dst="out36" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z36" dst="out37" symmetrical="NO"><link_ctn id="ici_z36" direction="UP"/></route>
    <route src="z36" dst="out38" symmetrical="NO"><link_ctn id="ici_z36" direction="UP"/><link_ctn id="ici_z37" direction="UP"/></route>
    <route src="z36" dst="out39" symmetrical="NO"><link_ctn id="ici_z39" direction="DOWN"/></route>
    <route src="x37" dst="y5" symmetrical="NO"><link_ctn id="ici_x37" direction="UP"/><link_ctn id="ici_x53" direction="UP"/></route>
    <route src="x37" dst="y21" symmetrical="NO"><link_ctn id="ici_x21" direction="DOWN"/></route>
    <route src="x37" dst="y37" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x37" dst="y53" symmetrical="NO"><link_ctn id="ici_x37" direction="UP"/></route>
    <route src="y37" dst="z33" symmetrical="NO"><link_ctn id="ici_y33" direction="DOWN"/></route>
    <route src="y37" dst="z37" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y37" dst="z41" symmetrical="NO"><link_ctn id="ici_y37" direction="UP"/></route>
    <route src="y37" dst="z45" symmetrical="NO"><link_ctn id="ici_y33" direction="DOWN"/><link_ctn id="ici_y45" direction="DOWN"/></route>
    <route src="z37" dst="out36" symmetrical="NO"><link_ctn id="ici_z36" direction="DOWN"/></route>
    <route src="z37" dst="out37" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z37" dst="out38" symmetrical="NO"><link_ctn id="ici_z37" direction="UP"/></route>
    <route src="z37" dst="out39" symmetrical="NO"><link_ctn id="ici_z36" direction="DOWN"/><link_ctn id="ici_z39" direction="DOWN"/></route>
    <route src="x38" dst="y6" symmetrical="NO"><link_ctn id="ici_x38" direction="UP"/><link_ctn id="ici_x54" direction="UP"/></route>
    <route src="x38" dst="y22" symmetrical="NO"><link_ctn id="ici_x22" direction="DOWN"/></route>
    <route src="x38" dst="y38" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x38" dst="y54" symmetrical="NO"><link_ctn id="ici_x38" direction="UP"/></route>
    <route src="y38" dst="z34" symmetrical="NO"><link_ctn id="ici_y34" direction="DOWN"/></route>
    <route src="y38" dst="z38" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y38" dst="z42" symmetrical="NO"><link_ctn id="ici_y38" direction="UP"/></route>
    <route src="y38" dst="z46" symmetrical="NO"><link_ctn id="ici_y34" direction="DOWN"/><link_ctn id="ici_y46" direction="DOWN"/></route>
    <route src="z38" dst="out36" symmetrical="NO"><link_ctn id="ici_z38" direction="UP"/><link_ctn id="ici_z39" direction="UP"/></route>
    <route src="z38" dst="out37" symmetrical="NO"><link_ctn id="ici_z37" direction="DOWN"/></route>
    <route src="z38" dst="out38" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z38" dst="out39" symmetrical="NO"><link_ctn id="ici_z38" direction="UP"/></route>
    <route src="x39" dst="y7" symmetrical="NO"><link_ctn id="ici_x39" direction="UP"/><link_ctn id="ici_x55" direction="UP"/></route>
    <route src="x39" dst="y23" symmetrical="NO"><link_ctn id="ici_x23" direction="DOWN"/></route>
    <route src="x39" dst="y39" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x39" dst="y55" symmetrical="NO"><link_ctn id="ici_x39" direction="UP"/></route>
    <route src="y39" dst="z35" symmetrical="NO"><link_ctn id="ici_y35" direction="DOWN"/></route>
    <route src="y39" dst="z39" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y39" dst="z43" symmetrical="NO"><link_ctn id="ici_y39" direction="UP"/></route>
    <route src="y39" dst="z47" symmetrical="NO"><link_ctn id="ici_y35" direction="DOWN"/><link_ctn id="ici_y47" direction="DOWN"/></route>
    <route src="z39" dst="out36" symmetrical="NO"><link_ctn id="ici_z39" direction="UP"/></route>
    <route src="z39" dst="out37" symmetrical="NO"><link_ctn id="ici_z38" direction="DOWN"/><link_ctn id="ici_z37" direction="DOWN"/></route>
    <route src="z39" dst="out38" symmetrical="NO"><link_ctn id="ici_z38" direction="DOWN"/></route>
    <route src="z39" dst="out39" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x40" dst="y8" symmetrical="NO"><link_ctn id="ici_x40" direction="UP"/><link_ctn id="ici_x56" direction="UP"/></route>
    <route src="x40" dst="y24" symmetrical="NO"><link_ctn id="ici_x24" direction="DOWN"/></route>
    <route src="x40" dst="y40" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x40" dst="y56" symmetrical="NO"><link_ctn id="ici_x40" direction="UP"/></route>
    <route src="y40" dst="z32" symmetrical="NO"><link_ctn id="ici_y40" direction="UP"/><link_ctn id="ici_y44" direction="UP"/></route>
    <route src="y40" dst="z36" symmetrical="NO"><link_ctn id="ici_y36" direction="DOWN"/></route>
    <route src="y40" dst="z40" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y40" dst="z44" symmetrical="NO"><link_ctn id="ici_y40" direction="UP"/></route>
    <route src="z40" dst="out40" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z40" dst="out41" symmetrical="NO"><link_ctn id="ici_z40" direction="UP"/></route>
    <route src="z40" dst="out42" symmetrical="NO"><link_ctn id="ici_z40" direction="UP"/><link_ctn id="ici_z41" direction="UP"/></route>
    <route src="z40" dst="out43" symmetrical="NO"><link_ctn id="ici_z43" direction="DOWN"/></route>
    <route src="x41" dst="y9" symmetrical="NO"><link_ctn id="ici_x41" direction="UP"/><link_ctn id="ici_x57" direction="UP"/></route>
    <route src="x41" dst="y25" symmetrical="NO"><link_ctn id="ici_x25" direction="DOWN"/></route>
    <route src="x41" dst="y41" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x41" dst="y57" symmetrical="NO"><link_ctn id="ici_x41" direction="UP"/></route>
    <route src="y41" dst="z33" symmetrical="NO"><link_ctn id="ici_y41" direction="UP"/><link_ctn id="ici_y45" direction="UP"/></route>
    <route src="y41" dst="z37" symmetrical="NO"><link_ctn id="ici_y37" direction="DOWN"/></route>
    <route src="y41" dst="z41" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y41" dst="z45" symmetrical="NO"><link_ctn id="ici_y41" direction="UP"/></route>
    <route src="z41" dst="out40" symmetrical="NO"><link_ctn id="ici_z40" direction="DOWN"/></route>
    <route src="z41" dst="out41" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z41" dst="out42" symmetrical="NO"><link_ctn id="ici_z41" direction="UP"/></route>
    <route src="z41" dst="out43" symmetrical="NO"><link_ctn id="ici_z40" direction="DOWN"/><link_ctn id="ici_z43" direction="DOWN"/></route>
    <route src="x42" dst="y10" symmetrical="NO"><link_ctn id="ici_x42" direction="UP"/><link_ctn id="ici_x58" direction="UP"/></route>
    <route src="x42" dst="y26" symmetrical="NO"><link_ctn id="ici_x26" direction="DOWN"/></route>
    <route src="x42" dst="y42" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x42" dst="y58" symmetrical="NO"><link_ctn id="ici_x42" direction="UP"/></route>
    <route src="y42" dst="z34" symmetrical="NO"><link_ctn id="ici_y42" direction="UP"/><link_ctn id="ici_y46" direction="UP"/></route>
    <route src="y42" dst="z38" symmetrical="NO"><link_ctn id="ici_y38" direction="DOWN"/></route>
    <route src="y42" dst="z42" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y42" dst="z46" symmetrical="NO"><link_ctn id="ici_y42" direction="UP"/></route>
    <route src="z42" dst="out40" symmetrical="NO"><link_ctn id="ici_z42" direction="UP"/><link_ctn id="ici_z43" direction="UP"/></route>
    <route src="z42" dst="out41" symmetrical="NO"><link_ctn id="ici_z41" direction="DOWN"/></route>
    <route src="z42" dst="out42" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z42" dst="out43" symmetrical="NO"><link_ctn id="ici_z42" direction="UP"/></route>
    <route src="x43" dst="y11" symmetrical="NO"><link_ctn id="ici_x43" direction="UP"/><link_ctn id="ici_x59" direction="UP"/></route>
    <route src="x43" dst="y27" symmetrical="NO"><link_ctn id="ici_x27" direction="DOWN"/></route>
    <route src="x43" dst="y43" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x43" dst="y59" symmetrical="NO"><link_ctn id="ici_x43" direction="UP"/></route>
    <route src="y43" dst="z35" symmetrical="NO"><link_ctn id="ici_y43" direction="UP"/><link_ctn id="ici_y47" direction="UP"/></route>
    <route src="y43" dst="z39" symmetrical="NO"><link_ctn id="ici_y39" direction="DOWN"/></route>
    <route src="y43" dst="z43" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y43" dst="z47" symmetrical="NO"><link_ctn id="ici_y43" direction="UP"/></route>
    <route src="z43" dst="out40" symmetrical="NO"><link_ctn id="ici_z43" direction="UP"/></route>
    <route src="z43" dst="out41" symmetrical="NO"><link_ctn id="ici_z42" direction="DOWN"/><link_ctn id="ici_z41" direction="DOWN"/></route>
    <route src="z43" dst="out42" symmetrical="NO"><link_ctn id="ici_z42" direction="DOWN"/></route>
    <route src="z43" dst="out43" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x44" dst="y12" symmetrical="NO"><link_ctn id="ici_x44" direction="UP"/><link_ctn id="ici_x60" direction="UP"/></route>
    <route src="x44" dst="y28" symmetrical="NO"><link_ctn id="ici_x28" direction="DOWN"/></route>
    <route src="x44" dst="y44" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x44" dst="y60" symmetrical="NO"><link_ctn id="ici_x44" direction="UP"/></route>
    <route src="y44" dst="z32" symmetrical="NO"><link_ctn id="ici_y44" direction="UP"/></route>
    <route src="y44" dst="z36" symmetrical="NO"><link_ctn id="ici_y40" direction="DOWN"/><link_ctn id="ici_y36" direction="DOWN"/></route>
    <route src="y44" dst="z40" symmetrical="NO"><link_ctn id="ici_y40" direction="DOWN"/></route>
    <route src="y44" dst="z44" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z44" dst="out44" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z44" dst="out45" symmetrical="NO"><link_ctn id="ici_z44" direction="UP"/></route>
    <route src="z44" dst="out46" symmetrical="NO"><link_ctn id="ici_z44" direction="UP"/><link_ctn id="ici_z45" direction="UP"/></route>
    <route src="z44" dst="out47" symmetrical="NO"><link_ctn id="ici_z47" direction="DOWN"/></route>
    <route src="x45" dst="y13" symmetrical="NO"><link_ctn id="ici_x45" direction="UP"/><link_ctn id="ici_x61" direction="UP"/></route>
    <route src="x45" dst="y29" symmetrical="NO"><link_ctn id="ici_x29" direction="DOWN"/></route>
    <route src="x45" dst="y45" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x45" dst="y61" symmetrical="NO"><link_ctn id="ici_x45" direction="UP"/></route>
    <route src="y45" dst="z33" symmetrical="NO"><link_ctn id="ici_y45" direction="UP"/></route>
    <route src="y45" dst="z37" symmetrical="NO"><link_ctn id="ici_y41" direction="DOWN"/><link_ctn id="ici_y37" direction="DOWN"/></route>
    <route src="y45" dst="z41" symmetrical="NO"><link_ctn id="ici_y41" direction="DOWN"/></route>
    <route src="y45" dst="z45" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z45" dst="out44" symmetrical="NO"><link_ctn id="ici_z44" direction="DOWN"/></route>
    <route src="z45" dst="out45" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z45" dst="out46" symmetrical="NO"><link_ctn id="ici_z45" direction="UP"/></route>
    <route src="z45" dst="out47" symmetrical="NO"><link_ctn id="ici_z44" direction="DOWN"/><link_ctn id="ici_z47" direction="DOWN"/></route>
    <route src="x46" dst="y14" symmetrical="NO"><link_ctn id="ici_x46" direction="UP"/><link_ctn id="ici_x62" direction="UP"/></route>
    <route src="x46" dst="y30" symmetrical="NO"><link_ctn id="ici_x30" direction="DOWN"/></route>
    <route src="x46" dst="y46" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x46" dst="y62" symmetrical="NO"><link_ctn id="ici_x46" direction="UP"/></route>
    <route src="y46" dst="z34" symmetrical="NO"><link_ctn id="ici_y46" direction="UP"/></route>
    <route src="y46" dst="z38" symmetrical="NO"><link_ctn id="ici_y42" direction="DOWN"/><link_ctn id="ici_y38" direction="DOWN"/></route>
    <route src="y46" dst="z42" symmetrical="NO"><link_ctn id="ici_y42" direction="DOWN"/></route>
    <route src="y46" dst="z46" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z46" dst="out44" symmetrical="NO"><link_ctn id="ici_z46" direction="UP"/><link_ctn id="ici_z47" direction="UP"/></route>
    <route src="z46" dst="out45" symmetrical="NO"><link_ctn id="ici_z45" direction="DOWN"/></route>
    <route src="z46" dst="out46" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z46" dst="out47" symmetrical="NO"><link_ctn id="ici_z46" direction="UP"/></route>
    <route src="x47" dst="y15" symmetrical="NO"><link_ctn id="ici_x47" direction="UP"/><link_ctn id="ici_x63" direction="UP"/></route>
    <route src="x47" dst="y31" symmetrical="NO"><link_ctn id="ici_x31" direction="DOWN"/></route>
    <route src="x47" dst="y47" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x47" dst="y63" symmetrical="NO"><link_ctn id="ici_x47" direction="UP"/></route>
    <route src="y47" dst="z35" symmetrical="NO"><link_ctn id="ici_y47" direction="UP"/></route>
    <route src="y47" dst="z39" symmetrical="NO"><link_ctn id="ici_y43" direction="DOWN"/><link_ctn id="ici_y39" direction="DOWN"/></route>
    <route src="y47" dst="z43" symmetrical="NO"><link_ctn id="ici_y43" direction="DOWN"/></route>
    <route src="y47" dst="z47" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z47" dst="out44" symmetrical="NO"><link_ctn id="ici_z47" direction="UP"/></route>
    <route src="z47" dst="out45" symmetrical="NO"><link_ctn id="ici_z46" direction="DOWN"/><link_ctn id="ici_z45" direction="DOWN"/></route>
    <route src="z47" dst="out46" symmetrical="NO"><link_ctn id="ici_z46" direction="DOWN"/></route>
    <route src="z47" dst="out47" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x48" dst="y0" symmetrical="NO"><link_ctn id="ici_x48" direction="UP"/></route>
    <route src="x48" dst="y16" symmetrical="NO"><link_ctn id="ici_x32" direction="DOWN"/><link_ctn id="ici_x16" direction="DOWN"/></route>
    <route src="x48" dst="y32" symmetrical="NO"><link_ctn id="ici_x32" direction="DOWN"/></route>
    <route src="x48" dst="y48" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y48" dst="z48" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y48" dst="z52" symmetrical="NO"><link_ctn id="ici_y48" direction="UP"/></route>
    <route src="y48" dst="z56" symmetrical="NO"><link_ctn id="ici_y48" direction="UP"/><link_ctn id="ici_y52" direction="UP"/></route>
    <route src="y48" dst="z60" symmetrical="NO"><link_ctn id="ici_y60" direction="DOWN"/></route>
    <route src="z48" dst="out48" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z48" dst="out49" symmetrical="NO"><link_ctn id="ici_z48" direction="UP"/></route>
    <route src="z48" dst="out50" symmetrical="NO"><link_ctn id="ici_z48" direction="UP"/><link_ctn id="ici_z49" direction="UP"/></route>
    <route src="z48" dst="out51" symmetrical="NO"><link_ctn id="ici_z51" direction="DOWN"/></route>
    <route src="x49" dst="y1" symmetrical="NO"><link_ctn id="ici_x49" direction="UP"/></route>
    <route src="x49" dst="y17" symmetrical="NO"><link_ctn id="ici_x33" direction="DOWN"/><link_ctn id="ici_x17" direction="DOWN"/></route>
    <route src="x49" dst="y33" symmetrical="NO"><link_ctn id="ici_x33" direction="DOWN"/></route>
    <route src="x49" dst="y49" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y49" dst="z49" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y49" dst="z53" symmetrical="NO"><link_ctn id="ici_y49" direction="UP"/></route>
    <route src="y49" dst="z57" symmetrical="NO"><link_ctn id="ici_y49" direction="UP"/><link_ctn id="ici_y53" direction="UP"/></route>
    <route src="y49" dst="z61" symmetrical="NO"><link_ctn id="ici_y61" direction="DOWN"/></route>
    <route src="z49" dst="out48" symmetrical="NO"><link_ctn id="ici_z48" direction="DOWN"/></route>
    <route src="z49" dst="out49" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z49" dst="out50" symmetrical="NO"><link_ctn id="ici_z49" direction="UP"/></route>
    <route src="z49" dst="out51" symmetrical="NO"><link_ctn id="ici_z48" direction="DOWN"/><link_ctn id="ici_z51" direction="DOWN"/></route>
    <route src="x50" dst="y2" symmetrical="NO"><link_ctn id="ici_x50" direction="UP"/></route>
    <route src="x50" dst="y18" symmetrical="NO"><link_ctn id="ici_x34" direction="DOWN"/><link_ctn id="ici_x18" direction="DOWN"/></route>
    <route src="x50" dst="y34" symmetrical="NO"><link_ctn id="ici_x34" direction="DOWN"/></route>
    <route src="x50" dst="y50" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y50" dst="z50" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y50" dst="z54" symmetrical="NO"><link_ctn id="ici_y50" direction="UP"/></route>
    <route src="y50" dst="z58" symmetrical="NO"><link_ctn id="ici_y50" direction="UP"/><link_ctn id="ici_y54" direction="UP"/></route>
    <route src="y50" dst="z62" symmetrical="NO"><link_ctn id="ici_y62" direction="DOWN"/></route>
    <route src="z50" dst="out48" symmetrical="NO"><link_ctn id="ici_z50" direction="UP"/><link_ctn id="ici_z51" direction="UP"/></route>
    <route src="z50" dst="out49" symmetrical="NO"><link_ctn id="ici_z49" direction="DOWN"/></route>
    <route src="z50" dst="out50" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z50" dst="out51" symmetrical="NO"><link_ctn id="ici_z50" direction="UP"/></route>
    <route src="x51" dst="y3" symmetrical="NO"><link_ctn id="ici_x51" direction="UP"/></route>
    <route src="x51" dst="y19" symmetrical="NO"><link_ctn id="ici_x35" direction="DOWN"/><link_ctn id="ici_x19" direction="DOWN"/></route>
    <route src="x51" dst="y35" symmetrical="NO"><link_ctn id="ici_x35" direction="DOWN"/></route>
    <route src="x51" dst="y51" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y51" dst="z51" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y51" dst="z55" symmetrical="NO"><link_ctn id="ici_y51" direction="UP"/></route>
    <route src="y51" dst="z59" symmetrical="NO"><link_ctn id="ici_y51" direction="UP"/><link_ctn id="ici_y55" direction="UP"/></route>
    <route src="y51" dst="z63" symmetrical="NO"><link_ctn id="ici_y63" direction="DOWN"/></route>
    <route src="z51" dst="out48" symmetrical="NO"><link_ctn id="ici_z51" direction="UP"/></route>
    <route src="z51" dst="out49" symmetrical="NO"><link_ctn id="ici_z50" direction="DOWN"/><link_ctn id="ici_z49" direction="DOWN"/></route>
    <route src="z51" dst="out50" symmetrical="NO"><link_ctn id="ici_z50" direction="DOWN"/></route>
    <route src="z51" dst="out51" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x52" dst="y4" symmetrical="NO"><link_ctn id="ici_x52" direction="UP"/></route>
    <route src="x52" dst="y20" symmetrical="NO"><link_ctn id="ici_x36" direction="DOWN"/><link_ctn id="ici_x20" direction="DOWN"/></route>
    <route src="x52" dst="y36" symmetrical="NO"><link_ctn id="ici_x36" direction="DOWN"/></route>
    <route src="x52" dst="y52" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y52" dst="z48" symmetrical="NO"><link_ctn id="ici_y48" direction="DOWN"/></route>
    <route src="y52" dst="z52" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y52" dst="z56" symmetrical="NO"><link_ctn id="ici_y52" direction="UP"/></route>
    <route src="y52" dst="z60" symmetrical="NO"><link_ctn id="ici_y48" direction="DOWN"/><link_ctn id="ici_y60" direction="DOWN"/></route>
    <route src="z52" dst="out52" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z52" dst="out53" symmetrical="NO"><link_ctn id="ici_z52" direction="UP"/></route>
    <route src="z52" dst="out54" symmetrical="NO"><link_ctn id="ici_z52" direction="UP"/><link_ctn id="ici_z53" direction="UP"/></route>
    <route src="z52" dst="out55" symmetrical="NO"><link_ctn id="ici_z55" direction="DOWN"/></route>
    <route src="x53" dst="y5" symmetrical="NO"><link_ctn id="ici_x53" direction="UP"/></route>
    <route src="x53" dst="y21" symmetrical="NO"><link_ctn id="ici_x37" direction="DOWN"/><link_ctn id="ici_x21" direction="DOWN"/></route>
    <route src="x53" dst="y37" symmetrical="NO"><link_ctn id="ici_x37" direction="DOWN"/></route>
    <route src="x53" dst="y53" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y53" dst="z49" symmetrical="NO"><link_ctn id="ici_y49" direction="DOWN"/></route>
    <route src="y53" dst="z53" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y53" dst="z57" symmetrical="NO"><link_ctn id="ici_y53" direction="UP"/></route>
    <route src="y53" dst="z61" symmetrical="NO"><link_ctn id="ici_y49" direction="DOWN"/><link_ctn id="ici_y61" direction="DOWN"/></route>
    <route src="z53" dst="out52" symmetrical="NO"><link_ctn id="ici_z52" direction="DOWN"/></route>
    <route src="z53" dst="out53" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z53" dst="out54" symmetrical="NO"><link_ctn id="ici_z53" direction="UP"/></route>
    <route src="z53" dst="out55" symmetrical="NO"><link_ctn id="ici_z52" direction="DOWN"/><link_ctn id="ici_z55" direction="DOWN"/></route>
    <route src="x54" dst="y6" symmetrical="NO"><link_ctn id="ici_x54" direction="UP"/></route>
    <route src="x54" dst="y22" symmetrical="NO"><link_ctn id="ici_x38" direction="DOWN"/><link_ctn id="ici_x22" direction="DOWN"/></route>
    <route src="x54" dst="y38" symmetrical="NO"><link_ctn id="ici_x38" direction="DOWN"/></route>
    <route src="x54" dst="y54" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y54" dst="z50" symmetrical="NO"><link_ctn id="ici_y50" direction="DOWN"/></route>
    <route src="y54" dst="z54" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y54" dst="z58" symmetrical="NO"><link_ctn id="ici_y54" direction="UP"/></route>
    <route src="y54" dst="z62" symmetrical="NO"><link_ctn id="ici_y50" direction="DOWN"/><link_ctn id="ici_y62" direction="DOWN"/></route>
    <route src="z54" dst="out52" symmetrical="NO"><link_ctn id="ici_z54" direction="UP"/><link_ctn id="ici_z55" direction="UP"/></route>
    <route src="z54" dst="out53" symmetrical="NO"><link_ctn id="ici_z53" direction="DOWN"/></route>
    <route src="z54" dst="out54" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z54" dst="out55" symmetrical="NO"><link_ctn id="ici_z54" direction="UP"/></route>
    <route src="x55" dst="y7" symmetrical="NO"><link_ctn id="ici_x55" direction="UP"/></route>
    <route src="x55" dst="y23" symmetrical="NO"><link_ctn id="ici_x39" direction="DOWN"/><link_ctn id="ici_x23" direction="DOWN"/></route>
    <route src="x55" dst="y39" symmetrical="NO"><link_ctn id="ici_x39" direction="DOWN"/></route>
    <route src="x55" dst="y55" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y55" dst="z51" symmetrical="NO"><link_ctn id="ici_y51" direction="DOWN"/></route>
    <route src="y55" dst="z55" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y55" dst="z59" symmetrical="NO"><link_ctn id="ici_y55" direction="UP"/></route>
    <route src="y55" dst="z63" symmetrical="NO"><link_ctn id="ici_y51" direction="DOWN"/><link_ctn id="ici_y63" direction="DOWN"/></route>
    <route src="z55" dst="out52" symmetrical="NO"><link_ctn id="ici_z55" direction="UP"/></route>
    <route src="z55" dst="out53" symmetrical="NO"><link_ctn id="ici_z54" direction="DOWN"/><link_ctn id="ici_z53" direction="DOWN"/></route>
    <route src="z55" dst="out54" symmetrical="NO"><link_ctn id="ici_z54" direction="DOWN"/></route>
    <route src="z55" dst="out55" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x56" dst="y8" symmetrical="NO"><link_ctn id="ici_x56" direction="UP"/></route>
    <route src="x56" dst="y24" symmetrical="NO"><link_ctn id="ici_x40" direction="DOWN"/><link_ctn id="ici_x24" direction="DOWN"/></route>
    <route src="x56" dst="y40" symmetrical="NO"><link_ctn id="ici_x40" direction="DOWN"/></route>
    <route src="x56" dst="y56" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y56" dst="z48" symmetrical="NO"><link_ctn id="ici_y56" direction="UP"/><link_ctn id="ici_y60" direction="UP"/></route>
    <route src="y56" dst="z52" symmetrical="NO"><link_ctn id="ici_y52" direction="DOWN"/></route>
    <route src="y56" dst="z56" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y56" dst="z60" symmetrical="NO"><link_ctn id="ici_y56" direction="UP"/></route>
    <route src="z56" dst="out56" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z56" dst="out57" symmetrical="NO"><link_ctn id="ici_z56" direction="UP"/></route>
    <route src="z56" dst="out58" symmetrical="NO"><link_ctn id="ici_z56" direction="UP"/><link_ctn id="ici_z57" direction="UP"/></route>
    <route src="z56" dst="out59" symmetrical="NO"><link_ctn id="ici_z59" direction="DOWN"/></route>
    <route src="x57" dst="y9" symmetrical="NO"><link_ctn id="ici_x57" direction="UP"/></route>
    <route src="x57" dst="y25" symmetrical="NO"><link_ctn id="ici_x41" direction="DOWN"/><link_ctn id="ici_x25" direction="DOWN"/></route>
    <route src="x57" dst="y41" symmetrical="NO"><link_ctn id="ici_x41" direction="DOWN"/></route>
    <route src="x57" dst="y57" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y57" dst="z49" symmetrical="NO"><link_ctn id="ici_y57" direction="UP"/><link_ctn id="ici_y61" direction="UP"/></route>
    <route src="y57" dst="z53" symmetrical="NO"><link_ctn id="ici_y53" direction="DOWN"/></route>
    <route src="y57" dst="z57" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y57" dst="z61" symmetrical="NO"><link_ctn id="ici_y57" direction="UP"/></route>
    <route src="z57" dst="out56" symmetrical="NO"><link_ctn id="ici_z56" direction="DOWN"/></route>
    <route src="z57" dst="out57" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z57" dst="out58" symmetrical="NO"><link_ctn id="ici_z57" direction="UP"/></route>
    <route src="z57" dst="out59" symmetrical="NO"><link_ctn id="ici_z56" direction="DOWN"/><link_ctn id="ici_z59" direction="DOWN"/></route>
    <route src="x58" dst="y10" symmetrical="NO"><link_ctn id="ici_x58" direction="UP"/></route>
    <route src="x58" dst="y26" symmetrical="NO"><link_ctn id="ici_x42" direction="DOWN"/><link_ctn id="ici_x26" direction="DOWN"/></route>
    <route src="x58" dst="y42" symmetrical="NO"><link_ctn id="ici_x42" direction="DOWN"/></route>
    <route src="x58" dst="y58" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y58" dst="z50" symmetrical="NO"><link_ctn id="ici_y58" direction="UP"/><link_ctn id="ici_y62" direction="UP"/></route>
    <route src="y58" dst="z54" symmetrical="NO"><link_ctn id="ici_y54" direction="DOWN"/></route>
    <route src="y58" dst="z58" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y58" dst="z62" symmetrical="NO"><link_ctn id="ici_y58" direction="UP"/></route>
    <route src="z58" dst="out56" symmetrical="NO"><link_ctn id="ici_z58" direction="UP"/><link_ctn id="ici_z59" direction="UP"/></route>
    <route src="z58" dst="out57" symmetrical="NO"><link_ctn id="ici_z57" direction="DOWN"/></route>
    <route src="z58" dst="out58" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z58" dst="out59" symmetrical="NO"><link_ctn id="ici_z58" direction="UP"/></route>
    <route src="x59" dst="y11" symmetrical="NO"><link_ctn id="ici_x59" direction="UP"/></route>
    <route src="x59" dst="y27" symmetrical="NO"><link_ctn id="ici_x43" direction="DOWN"/><link_ctn id="ici_x27" direction="DOWN"/></route>
    <route src="x59" dst="y43" symmetrical="NO"><link_ctn id="ici_x43" direction="DOWN"/></route>
    <route src="x59" dst="y59" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y59" dst="z51" symmetrical="NO"><link_ctn id="ici_y59" direction="UP"/><link_ctn id="ici_y63" direction="UP"/></route>
    <route src="y59" dst="z55" symmetrical="NO"><link_ctn id="ici_y55" direction="DOWN"/></route>
    <route src="y59" dst="z59" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y59" dst="z63" symmetrical="NO"><link_ctn id="ici_y59" direction="UP"/></route>
    <route src="z59" dst="out56" symmetrical="NO"><link_ctn id="ici_z59" direction="UP"/></route>
    <route src="z59" dst="out57" symmetrical="NO"><link_ctn id="ici_z58" direction="DOWN"/><link_ctn id="ici_z57" direction="DOWN"/></route>
    <route src="z59" dst="out58" symmetrical="NO"><link_ctn id="ici_z58" direction="DOWN"/></route>
    <route src="z59" dst="out59" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x60" dst="y12" symmetrical="NO"><link_ctn id="ici_x60" direction="UP"/></route>
    <route src="x60" dst="y28" symmetrical="NO"><link_ctn id="ici_x44" direction="DOWN"/><link_ctn id="ici_x28" direction="DOWN"/></route>
    <route src="x60" dst="y44" symmetrical="NO"><link_ctn id="ici_x44" direction="DOWN"/></route>
    <route src="x60" dst="y60" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y60" dst="z48" symmetrical="NO"><link_ctn id="ici_y60" direction="UP"/></route>
    <route src="y60" dst="z52" symmetrical="NO"><link_ctn id="ici_y56" direction="DOWN"/><link_ctn id="ici_y52" direction="DOWN"/></route>
    <route src="y60" dst="z56" symmetrical="NO"><link_ctn id="ici_y56" direction="DOWN"/></route>
    <route src="y60" dst="z60" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z60" dst="out60" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z60" dst="out61" symmetrical="NO"><link_ctn id="ici_z60" direction="UP"/></route>
    <route src="z60" dst="out62" symmetrical="NO"><link_ctn id="ici_z60" direction="UP"/><link_ctn id="ici_z61" direction="UP"/></route>
    <route src="z60" dst="out63" symmetrical="NO"><link_ctn id="ici_z63" direction="DOWN"/></route>
    <route src="x61" dst="y13" symmetrical="NO"><link_ctn id="ici_x61" direction="UP"/></route>
    <route src="x61" dst="y29" symmetrical="NO"><link_ctn id="ici_x45" direction="DOWN"/><link_ctn id="ici_x29" direction="DOWN"/></route>
    <route src="x61" dst="y45" symmetrical="NO"><link_ctn id="ici_x45" direction="DOWN"/></route>
    <route src="x61" dst="y61" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y61" dst="z49" symmetrical="NO"><link_ctn id="ici_y61" direction="UP"/></route>
    <route src="y61" dst="z53" symmetrical="NO"><link_ctn id="ici_y57" direction="DOWN"/><link_ctn id="ici_y53" direction="DOWN"/></route>
    <route src="y61" dst="z57" symmetrical="NO"><link_ctn id="ici_y57" direction="DOWN"/></route>
    <route src="y61" dst="z61" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z61" dst="out60" symmetrical="NO"><link_ctn id="ici_z60" direction="DOWN"/></route>
    <route src="z61" dst="out61" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z61" dst="out62" symmetrical="NO"><link_ctn id="ici_z61" direction="UP"/></route>
    <route src="z61" dst="out63" symmetrical="NO"><link_ctn id="ici_z60" direction="DOWN"/><link_ctn id="ici_z63" direction="DOWN"/></route>
    <route src="x62" dst="y14" symmetrical="NO"><link_ctn id="ici_x62" direction="UP"/></route>
    <route src="x62" dst="y30" symmetrical="NO"><link_ctn id="ici_x46" direction="DOWN"/><link_ctn id="ici_x30" direction="DOWN"/></route>
    <route src="x62" dst="y46" symmetrical="NO"><link_ctn id="ici_x46" direction="DOWN"/></route>
    <route src="x62" dst="y62" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y62" dst="z50" symmetrical="NO"><link_ctn id="ici_y62" direction="UP"/></route>
    <route src="y62" dst="z54" symmetrical="NO"><link_ctn id="ici_y58" direction="DOWN"/><link_ctn id="ici_y54" direction="DOWN"/></route>
    <route src="y62" dst="z58" symmetrical="NO"><link_ctn id="ici_y58" direction="DOWN"/></route>
    <route src="y62" dst="z62" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z62" dst="out60" symmetrical="NO"><link_ctn id="ici_z62" direction="UP"/><link_ctn id="ici_z63" direction="UP"/></route>
    <route src="z62" dst="out61" symmetrical="NO"><link_ctn id="ici_z61" direction="DOWN"/></route>
    <route src="z62" dst="out62" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z62" dst="out63" symmetrical="NO"><link_ctn id="ici_z62" direction="UP"/></route>
    <route src="x63" dst="y15" symmetrical="NO"><link_ctn id="ici_x63" direction="UP"/></route>
    <route src="x63" dst="y31" symmetrical="NO"><link_ctn id="ici_x47" direction="DOWN"/><link_ctn id="ici_x31" direction="DOWN"/></route>
    <route src="x63" dst="y47" symmetrical="NO"><link_ctn id="ici_x47" direction="DOWN"/></route>
    <route src="x63" dst="y63" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y63" dst="z51" symmetrical="NO"><link_ctn id="ici_y63" direction="UP"/></route>
    <route src="y63" dst="z55" symmetrical="NO"><link_ctn id="ici_y59" direction="DOWN"/><link_ctn id="ici_y55" direction="DOWN"/></route>
    <route src="y63" dst="z59" symmetrical="NO"><link_ctn id="ici_y59" direction="DOWN"/></route>
    <route src="y63" dst="z63" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z63" dst="out60" symmetrical="NO"><link_ctn id="ici_z63" direction="UP"/></route>
    <route src="z63" dst="out61" symmetrical="NO"><link_ctn id="ici_z62" direction="DOWN"/><link_ctn id="ici_z61" direction="DOWN"/></route>
    <route src="z63" dst="out62" symmetrical="NO"><link_ctn id="ici_z62" direction="DOWN"/></route>
    <route src="z63" dst="out63" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu0" dst="x0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out0" dst="tpu0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu0" dst="host_memory0"><link_ctn id="pcie0" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory0" dst="host_cpu0"><link_ctn id="cpu0"/><link_ctn id="memory0"/></route>
    <route src="tpu1" dst="x1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out1" dst="tpu1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu1" dst="host_memory0"><link_ctn id="pcie1" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu2" dst="x2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out2" dst="tpu2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu2" dst="host_memory0"><link_ctn id="pcie2" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu3" dst="x3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out3" dst="tpu3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu3" dst="host_memory0"><link_ctn id="pcie3" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu4" dst="x4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out4" dst="tpu4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu4" dst="host_memory1"><link_ctn id="pcie4" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory1" dst="host_cpu1"><link_ctn id="cpu1"/><link_ctn id="memory1"/></route>
    <route src="tpu5" dst="x5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out5" dst="tpu5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu5" dst="host_memory1"><link_ctn id="pcie5" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu6" dst="x6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out6" dst="tpu6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu6" dst="host_memory1"><link_ctn id="pcie6" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu7" dst="x7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out7" dst="tpu7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu7" dst="host_memory1"><link_ctn id="pcie7" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu8" dst="x8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out8" dst="tpu8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu8" dst="host_memory2"><link_ctn id="pcie8" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory2" dst="host_cpu2"><link_ctn id="cpu2"/><link_ctn id="memory2"/></route>
    <route src="tpu9" dst="x9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out9" dst="tpu9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu9" dst="host_memory2"><link_ctn id="pcie9" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu10" dst="x10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out10" dst="tpu10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu10" dst="host_memory2"><link_ctn id="pcie10" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu11" dst="x11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out11" dst="tpu11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu11" dst="host_memory2"><link_ctn id="pcie11" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu12" dst="x12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out12" dst="tpu12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu12" dst="host_memory3"><link_ctn id="pcie12" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory3" dst="host_cpu3"><link_ctn id="cpu3"/><link_ctn id="memory3"/></route>
    <route src="tpu13" dst="x13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out13" dst="tpu13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu13" dst="host_memory3"><link_ctn id="pcie13" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu14" dst="x14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out14" dst="tpu14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu14" dst="host_memory3"><link_ctn id="pcie14" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu15" dst="x15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out15" dst="tpu15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu15" dst="host_memory3"><link_ctn id="pcie15" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu16" dst="x16" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out16" dst="tpu16" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu16" dst="host_memory4"><link_ctn id="pcie16" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory4" dst="host_cpu4"><link_ctn id="cpu4"/><link_ctn id="memory4"/></route>
    <route src="tpu17" dst="x17" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out17" dst="tpu17" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu17" dst="host_memory4"><link_ctn id="pcie17" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu18" dst="x18" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out18" dst="tpu18" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu18" dst="host_memory4"><link_ctn id="pcie18" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu19" dst="x19" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out19" dst="tpu19" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu19" dst="host_memory4"><link_ctn id="pcie19" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu20" dst="x20" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out20" dst="tpu20" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu20" dst="host_memory5"><link_ctn id="pcie20" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory5" dst="host_cpu5"><link_ctn id="cpu5"/><link_ctn id="memory5"/></route>
    <route src="tpu21" dst="x21" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out21" dst="tpu21" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu21" dst="host_memory5"><link_ctn id="pcie21" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu22" dst="x22" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out22" dst="tpu22" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu22" dst="host_memory5"><link_ctn id="pcie22" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu23" dst="x23" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out23" dst="tpu23" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu23" dst="host_memory5"><link_ctn id="pcie23" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu24" dst="x24" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out24" dst="tpu24" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu24" dst="host_memory6"><link_ctn id="pcie24" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory6" dst="host_cpu6"><link_ctn id="cpu6"/><link_ctn id="memory6"/></route>
    <route src="tpu25" dst="x25" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out25" dst="tpu25" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu25" dst="host_memory6"><link_ctn id="pcie25" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu26" dst="x26" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out26" dst="tpu26" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu26" dst="host_memory6"><link_ctn id="pcie26" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu27" dst="x27" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out27" dst="tpu27" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu27" dst="host_memory6"><link_ctn id="pcie27" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu28" dst="x28" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out28" dst="tpu28" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu28" dst="host_memory7"><link_ctn id="pcie28" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory7" dst="host_cpu7"><link_ctn id="cpu7"/><link_ctn id="memory7"/></route>
    <route src="tpu29" dst="x29" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out29" dst="tpu29" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu29" dst="host_memory7"><link_ctn id="pcie29" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu30" dst="x30" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out30" dst="tpu30" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu30" dst="host_memory7"><link_ctn id="pcie30" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu31" dst="x31" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out31" dst="tpu31" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu31" dst="host_memory7"><link_ctn id="pcie31" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu32" dst="x32" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out32" dst="tpu32" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu32" dst="host_memory8"><link_ctn id="pcie32" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory8" dst="host_cpu8"><link_ctn id="cpu8"/><link_ctn id="memory8"/></route>
    <route src="tpu33" dst="x33" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out33" dst="tpu33" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu33" dst="host_memory8"><link_ctn id="pcie33" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu34" dst="x34" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out34" dst="tpu34" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu34" dst="host_memory8"><link_ctn id="pcie34" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu35" dst="x35" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out35" dst="tpu35" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu35" dst="host_memory8"><link_ctn id="pcie35" direction="UP"/><link_ctn id="memory8"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu36" dst="x36" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out36" dst="tpu36" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu36" dst="host_memory9"><link_ctn id="pcie36" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory9" dst="host_cpu9"><link_ctn id="cpu9"/><link_ctn id="memory9"/></route>
    <route src="tpu37" dst="x37" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out37" dst="tpu37" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu37" dst="host_memory9"><link_ctn id="pcie37" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu38" dst="x38" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out38" dst="tpu38" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu38" dst="host_memory9"><link_ctn id="pcie38" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu39" dst="x39" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out39" dst="tpu39" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu39" dst="host_memory9"><link_ctn id="pcie39" direction="UP"/><link_ctn id="memory9"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu40" dst="x40" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out40" dst="tpu40" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu40" dst="host_memory10"><link_ctn id="pcie40" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory10" dst="host_cpu10"><link_ctn id="cpu10"/><link_ctn id="memory10"/></route>
    <route src="tpu41" dst="x41" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out41" dst="tpu41" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu41" dst="host_memory10"><link_ctn id="pcie41" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu42" dst="x42" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out42" dst="tpu42" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu42" dst="host_memory10"><link_ctn id="pcie42" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu43" dst="x43" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out43" dst="tpu43" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu43" dst="host_memory10"><link_ctn id="pcie43" direction="UP"/><link_ctn id="memory10"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu44" dst="x44" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out44" dst="tpu44" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu44" dst="host_memory11"><link_ctn id="pcie44" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory11" dst="host_cpu11"><link_ctn id="cpu11"/><link_ctn id="memory11"/></route>
    <route src="tpu45" dst="x45" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out45" dst="tpu45" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu45" dst="host_memory11"><link_ctn id="pcie45" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu46" dst="x46" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out46" dst="tpu46" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu46" dst="host_memory11"><link_ctn id="pcie46" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu47" dst="x47" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out47" dst="tpu47" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu47" dst="host_memory11"><link_ctn id="pcie47" direction="UP"/><link_ctn id="memory11"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu48" dst="x48" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out48" dst="tpu48" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu48" dst="host_memory12"><link_ctn id="pcie48" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory12" dst="host_cpu12"><link_ctn id="cpu12"/><link_ctn id="memory12"/></route>
    <route src="tpu49" dst="x49" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out49" dst="tpu49" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu49" dst="host_memory12"><link_ctn id="pcie49" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu50" dst="x50" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out50" dst="tpu50" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu50" dst="host_memory12"><link_ctn id="pcie50" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu51" dst="x51" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out51" dst="tpu51" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu51" dst="host_memory12"><link_ctn id="pcie51" direction="UP"/><link_ctn id="memory12"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu52" dst="x52" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out52" dst="tpu52" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu52" dst="host_memory13"><link_ctn id="pcie52" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory13" dst="host_cpu13"><link_ctn id="cpu13"/><link_ctn id="memory13"/></route>
    <route src="tpu53" dst="x53" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out53" dst="tpu53" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu53" dst="host_memory13"><link_ctn id="pcie53" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu54" dst="x54" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out54" dst="tpu54" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu54" dst="host_memory13"><link_ctn id="pcie54" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu55" dst="x55" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out55" dst="tpu55" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu55" dst="host_memory13"><link_ctn id="pcie55" direction="UP"/><link_ctn id="memory13"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu56" dst="x56" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out56" dst="tpu56" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu56" dst="host_memory14"><link_ctn id="pcie56" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory14" dst="host_cpu14"><link_ctn id="cpu14"/><link_ctn id="memory14"/></route>
    <route src="tpu57" dst="x57" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out57" dst="tpu57" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu57" dst="host_memory14"><link_ctn id="pcie57" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu58" dst="x58" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out58" dst="tpu58" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu58" dst="host_memory14"><link_ctn id="pcie58" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu59" dst="x59" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out59" dst="tpu59" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu59" dst="host_memory14"><link_ctn id="pcie59" direction="UP"/><link_ctn id="memory14"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu60" dst="x60" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out60" dst="tpu60" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu60" dst="host_memory15"><link_ctn id="pcie60" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory15" dst="host_cpu15"><link_ctn id="cpu15"/><link_ctn id="memory15"/></route>
    <route src="tpu61" dst="x61" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out61" dst="tpu61" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu61" dst="host_memory15"><link_ctn id="pcie61" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu62" dst="x62" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out62" dst="tpu62" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu62" dst="host_memory15"><link_ctn id="pcie62" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu63" dst="x63" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="out63" dst="tpu63" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu63" dst="host_memory15"><link_ctn id="pcie63" direction="UP"/><link_ctn id="memory15"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
  </zone>
</zone>
</platform>
